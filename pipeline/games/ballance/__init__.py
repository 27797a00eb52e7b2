"""This package reads Ballance (2004). docs/formats/ballance.md describes the game's files."""

"""Ballance (2004). docs/formats/ballance.md describes its files."""

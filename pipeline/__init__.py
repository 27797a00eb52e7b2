"""This package is a build system that turns game levels into glTF. docs/architecture.md describes its parts."""

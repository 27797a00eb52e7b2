"""A build system that turns game levels into glTF. docs/architecture.md is the map."""

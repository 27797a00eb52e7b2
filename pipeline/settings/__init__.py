"""This package defines what users can set, and reads the settings."""

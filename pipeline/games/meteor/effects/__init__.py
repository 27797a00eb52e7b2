"""This package says what the elements of an EF file mean."""

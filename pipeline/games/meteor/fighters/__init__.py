"""This package says what a fighter's files mean."""

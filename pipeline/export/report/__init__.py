"""This package writes the build report."""

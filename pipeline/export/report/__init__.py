"""The build report."""

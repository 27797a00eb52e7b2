"""A stage's start comes from its script, or else from a table of the retail stages, or else from a general rule."""

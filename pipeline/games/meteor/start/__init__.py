"""How a stage starts: from its script, else from a table of the retail stages, else by a general rule."""

"""GLB as a source: reading one from any program, and writing one to be edited."""

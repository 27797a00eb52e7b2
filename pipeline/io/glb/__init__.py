"""This package treats GLB as a source format. It reads a GLB from any program, and writes a GLB for editing."""

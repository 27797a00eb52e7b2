"""This package writes Wavefront OBJ, for versions of 3ds Max that cannot read glTF."""

"""This package reads and writes a stage as one GLB. docs/formats/stage-glb.md describes the file."""

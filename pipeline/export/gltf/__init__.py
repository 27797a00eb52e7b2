"""This package writes stages, models, levels and collision as glTF 2.0."""

"""This package brings a build directory up to date. It opens the directory, builds, publishes and cleans."""

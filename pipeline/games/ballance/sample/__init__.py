"""A tiny game of our own in Ballance's formats."""

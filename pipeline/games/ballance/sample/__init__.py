"""This package makes a tiny sample game of our own in Ballance's formats."""

"""Bringing a build directory up to date: opening it, building what is asked for, publishing and cleaning."""

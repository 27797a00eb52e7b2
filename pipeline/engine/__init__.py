"""Runs steps, and knows which are fresh. It knows no game, no format and no command line."""

"""The engine runs steps, and knows which steps are fresh. It knows no game, no format and no command line."""

"""The three.js viewer: its page, and the loopback server that gives it the build."""

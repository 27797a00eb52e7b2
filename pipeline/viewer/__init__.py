"""The viewer is a three.js page, with a loopback server that gives the build's files to the page."""

"""This package has the writers. They see only the neutral scene."""

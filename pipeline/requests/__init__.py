"""This package holds what the user asked for, now and earlier: words, subjects, choices, and the kinds of task."""

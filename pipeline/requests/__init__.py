"""What the user asked for, now and earlier: words, subjects, choices, and the table of the kinds of task."""

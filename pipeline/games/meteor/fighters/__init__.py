"""What a fighter's files mean."""

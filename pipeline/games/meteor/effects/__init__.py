"""What an effect's elements mean."""

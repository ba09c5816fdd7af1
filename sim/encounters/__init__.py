"""What happens when ships meet."""

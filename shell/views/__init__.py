"""Results that the commands of more than one subject show."""

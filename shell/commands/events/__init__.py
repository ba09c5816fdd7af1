"""What has happened, and waiting for what will."""

"""What has reached a captain of the map, and what they disclose of it."""

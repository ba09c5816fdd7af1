"""What a captain knows of the map, and how they share and publish their surveys."""

"""The Lethal Hits wound system, by A. R. Kavli."""

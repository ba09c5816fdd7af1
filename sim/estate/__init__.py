"""A captain's property: creating a command, buying and losing ships, and the monthly bills."""

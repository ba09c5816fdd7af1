"""The rules of movement: transfers within a system, Jump, and routes between systems."""

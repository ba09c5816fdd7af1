"""The vessels in a system, and what sensors make of them."""

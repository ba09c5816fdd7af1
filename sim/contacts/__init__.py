"""The vessels in a system, and what sensors reveal about them."""

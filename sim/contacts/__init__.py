"""The vessels about a system, what sensors make of them, and meeting one."""

"""The terminal adapter and line editor, between a wire of bytes and a session's loop."""

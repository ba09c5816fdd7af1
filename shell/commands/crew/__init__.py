"""The crew, their care and their wounds."""

"""Command declarations, parsing, completion, screens, the prompt and batches."""

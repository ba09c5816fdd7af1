"""The sentences for refusals and notices."""

"""One channel's conversation with the scheduler: the prompt, or a batch."""

"""The sentences in which refusals, notices and messages are shown to players."""

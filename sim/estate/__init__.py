"""Creating a command, and what its accounts stand at."""

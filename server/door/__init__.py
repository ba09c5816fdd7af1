"""The program that a BBS runs for each caller. It loads none of the game, for a quick start."""

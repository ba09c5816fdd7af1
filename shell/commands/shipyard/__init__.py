"""Buying, selling, designing and refitting ships."""

"""The steps that bring what an older release stored up to today's format."""

"""Scenes, their Sequels, and a hero's career."""

"""Fights, blow by blow."""

"""Characters and their sheets: making them, their traits, gear, wounds and levels."""

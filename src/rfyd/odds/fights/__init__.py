"""The odds of a fight."""

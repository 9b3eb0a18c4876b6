"""The odds of a conflict, and of a run of them."""

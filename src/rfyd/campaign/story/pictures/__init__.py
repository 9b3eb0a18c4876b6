"""A campaign's pictures: checking them, storing them, and finding the moves that show them."""

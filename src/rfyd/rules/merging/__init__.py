"""What the rules make of play from two copies of a campaign."""

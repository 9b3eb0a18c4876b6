"""Adventures: a goal, an opponent, two clocks and a finale. All of it is our ruling, and optional."""

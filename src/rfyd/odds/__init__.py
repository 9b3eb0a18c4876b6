"""Odds, as fractions. The three public functions are exact, and no answer is stored."""

from rfyd.odds.conflicts.cost import conflict_cost
from rfyd.odds.conflicts.death import death_chance
from rfyd.odds.expressions import roll_distribution

__all__ = ["conflict_cost", "death_chance", "roll_distribution"]

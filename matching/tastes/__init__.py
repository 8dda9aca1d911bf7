"""Rating cards, and the tastes that are learned from the ratings."""

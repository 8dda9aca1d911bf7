"""A match, from its introduction to two yeses or its deadline."""

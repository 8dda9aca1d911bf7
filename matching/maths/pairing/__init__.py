"""Who meets whom: the pairs with the most expected mutual yeses, on a general graph.

`entrants` holds the members and the rules, and `scoring` values pairs a tile at a time. A large pool goes
through `prices`, `candidates` and `auction` in that order; `solve` puts the steps together.
"""

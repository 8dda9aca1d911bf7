"""Who meets whom: the pairs that give the most members a lasting chat, on a general graph.

`entrants` holds the members and the rules, `objective` says what a pairing is worth, and `scoring` values
pairs a tile at a time. `candidates` keeps each member's few best, `prices` finds what a place with each
member is worth, and `solve` turns the two into pairs. `causes` says why anybody was left out.
"""

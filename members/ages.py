"""The ages that somebody seeks until they choose their own."""

from members.models.member import OLDEST, YOUNGEST


def ages_around(age: int) -> tuple[int, int]:
    """Five years either way, or a fifth of the age: a gap matters less as people grow older."""
    reach = max(5, age // 5)
    return max(YOUNGEST, age - reach), min(OLDEST, age + reach)


AGES_AROUND = {age: ages_around(age) for age in range(YOUNGEST, OLDEST + 1)}

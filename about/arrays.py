"""What many members have said, as the arrays that a round works on."""

from collections.abc import Iterable

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray
from scipy import sparse

from about.choices import LookingFor, to_bits
from about.models import Pick

# Lookups from a member, each None for one who has said nothing.
RULE_COLUMNS = ("about__looking_for", "about__languages")
_ANY = to_bits([LookingFor.ANY], LookingFor.values)


def looking_for_masks(column: Iterable[int | None]) -> NDArray[np.uint8]:
    """A row of bytes for each member. Two may meet if their rows have a bit in common."""
    return _masks((None if bits == _ANY else bits for bits in column), "<u1")


def language_masks(column: Iterable[int | None]) -> NDArray[np.uint8]:
    return _masks(column, "<u8")


def _masks(column: Iterable[int | None], kind: str) -> NDArray[np.uint8]:
    masks = np.fromiter((bits or 0 for bits in column), kind)
    masks[masks == 0] = np.iinfo(kind).max  # whoever has not said fits everybody
    return masks[:, None].view(np.uint8)


def pick_matrix(picks: QuerySet[Pick], ids: NDArray) -> sparse.csr_array:
    """A row for each of the sorted `ids`, with a 1 for each pick. Rows' products count what is shared."""
    columns = [("member", "i8"), ("topic", "i8"), ("option", "i1")]
    table = np.fromiter(picks.values_list(*dict(columns)).iterator(chunk_size=20_000), dtype=columns)
    table = table[np.isin(table["member"], ids)]
    options, places = np.unique(2 * table["topic"] + table["option"], return_inverse=True)
    cells = np.searchsorted(ids, table["member"]), places
    return sparse.csr_array((np.ones(len(table), np.float32), cells), shape=(len(ids), len(options)))

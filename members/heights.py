"""Heights as people write them."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from members.models.member import SHORTEST, TALLEST

INCH = 2.54
NUMBER = r"(\d+(?:\.\d+)?)"
INCHES = r"(?:\"|''|in|ins|inch|inches)"

# Each way to write a height, and the centimetres that each of its numbers stands for.
SPELLINGS: list[tuple[str, list[float]]] = [
    (rf"{NUMBER} ?(?:cms?|centimet(?:re|er)s?)?", [1]),
    (r"([12](?:\.\d+)?) ?(?:m|met(?:re|er)s?)?", [100]),
    (r"([12]) ?m ?(\d\d) ?(?:cm)?", [100, 1]),
    (
        rf"([3-8])(?: ?(?:'|\"|ft\.?|foot|feet|-),? ?| )((?:1[01]|0?\d)(?:\.\d+)?) ?{INCHES}?\.?",
        [12 * INCH, INCH],
    ),
    (r"([3-8]) ?(?:'|ft\.?|foot|feet)", [12 * INCH]),
    (rf"{NUMBER} ?{INCHES}", [INCH]),
]


def parse_height(typed: str) -> int:
    """Centimetres from `175`, `1,75 m`, `5'9"` and the like. `5.9` is refused: it has two readings."""
    plain = typed.translate(str.maketrans("’‘′´`”“″", "'''''\"\"\"")).replace("½", ".5")
    plain = " ".join(unicodedata.normalize("NFKC", plain).lower().split())
    plain = re.sub(r"(?<=\d)(?:,(?=\d)| \.)", ".", plain)
    for pattern, units in SPELLINGS:
        if found := re.fullmatch(pattern, plain):
            centimetres = round(sum(float(n) * unit for n, unit in zip(found.groups(), units, strict=True)))
            if SHORTEST <= centimetres <= TALLEST:
                return centimetres
    message = _("Give your height in centimetres, like 175, or in feet and inches, like 5′9″.")
    raise ValidationError(message, code="invalid")


def format_height(centimetres: int) -> str:
    feet, inches = divmod(round(centimetres / INCH), 12)
    return f"{centimetres} cm · {feet}′{inches}″"

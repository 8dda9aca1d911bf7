"""What a member can choose. The keys are stored, so none may ever be renamed or removed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from contours.maths.geometry.looks import (
    coverings,
    facial_hair,
    glasses,
    long_hair,
    short_hair,
    textured_hair,
)
from contours.maths.geometry.looks.body import Hair
from contours.maths.geometry.looks.ink import Coat
from contours.maths.geometry.wording import gettext_noop

Drawn = TypeVar("Drawn")


class Choice(NamedTuple, Generic[Drawn]):
    label: str
    drawn: Drawn


def _once(label: str, draw: Callable[[], Drawn]) -> Choice[Callable[[], Drawn]]:
    return Choice(label, cache(draw))


HAIR: dict[str, Choice[Callable[[], Hair]]] = {
    "bald": _once(gettext_noop("No hair"), short_hair.bald),
    "receding": _once(gettext_noop("Receding"), short_hair.receding),
    "buzz_cut": _once(gettext_noop("Buzz cut"), short_hair.buzz_cut),
    "side_parting": _once(gettext_noop("Side parting"), short_hair.side_parting),
    "quiff": _once(gettext_noop("Quiff"), short_hair.quiff),
    "tousled": _once(gettext_noop("Tousled"), short_hair.tousled),
    "pixie": _once(gettext_noop("Pixie cut"), short_hair.pixie),
    "short_curls": _once(gettext_noop("Short curls"), textured_hair.short_curls),
    "short_coils": _once(gettext_noop("Short coils"), textured_hair.short_coils),
    "afro": _once(gettext_noop("Afro"), textured_hair.afro),
    "cornrows": _once(gettext_noop("Cornrows"), textured_hair.cornrows),
    "locs": _once(gettext_noop("Locs"), textured_hair.locs),
    "box_braids": _once(gettext_noop("Box braids"), textured_hair.box_braids),
    "long_curls": _once(gettext_noop("Long curls"), textured_hair.long_curls),
    "wavy": _once(gettext_noop("Long and wavy"), long_hair.wavy),
    "straight": _once(gettext_noop("Long and straight"), long_hair.straight),
    "fringe": _once(gettext_noop("Fringe"), long_hair.fringe),
    "bob": _once(gettext_noop("Bob"), long_hair.bob),
    "ponytail": _once(gettext_noop("Ponytail"), long_hair.ponytail),
    "bun": _once(gettext_noop("Bun"), long_hair.bun),
    "plaits": _once(gettext_noop("Two plaits"), long_hair.plaits),
    "headscarf": _once(gettext_noop("Headscarf"), coverings.headscarf),
    "turban": _once(gettext_noop("Turban"), coverings.turban),
}
FACIAL_HAIR: dict[str, Choice[Callable[[], list[Coat]]]] = {
    "stubble": _once(gettext_noop("Stubble"), facial_hair.stubble),
    "moustache": _once(gettext_noop("Moustache"), facial_hair.moustache),
    "goatee": _once(gettext_noop("Goatee"), facial_hair.goatee),
    "short_beard": _once(gettext_noop("Short beard"), facial_hair.short_beard),
    "full_beard": _once(gettext_noop("Full beard"), facial_hair.full_beard),
}
GLASSES = {
    "round": Choice(gettext_noop("Round glasses"), glasses.ROUND),
    "square": Choice(gettext_noop("Square glasses"), glasses.SQUARE),
    "cat_eye": Choice(gettext_noop("Cat-eye glasses"), glasses.CAT_EYE),
}
# Hair that is drawn but never offered: for those who chose none, and for rating cards.
EVERY_HAIR: dict[str, Callable[[], Hair]] = {key: choice.drawn for key, choice in HAIR.items()} | {
    "": cache(short_hair.unfinished),
    "card_woman": cache(long_hair.sketched_long),
    "card_man": cache(short_hair.sketched_short),
    "card_nonbinary": cache(short_hair.sketched_to_the_ears),
}


@dataclass(frozen=True)
class Look:
    """Keys of HAIR, FACIAL_HAIR and GLASSES. An empty one means that nothing was chosen."""

    hair: str = ""
    facial_hair: str = ""
    glasses: str = ""

    def __post_init__(self) -> None:
        for kind, key, known in (
            ("hair", self.hair, EVERY_HAIR),
            ("facial hair", self.facial_hair, FACIAL_HAIR),
            ("glasses", self.glasses, GLASSES),
        ):
            if key and key not in known:
                raise ValueError(f"{key!r} is no kind of {kind}")


NO_LOOK = Look()
CARD_LOOKS = {gender: Look(f"card_{gender}") for gender in ("woman", "man", "nonbinary")}

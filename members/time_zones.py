"""Time zones as people type them. The settings read this too, so it imports no models."""

import re
import unicodedata
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.utils.functional import lazy
from django.utils.text import get_text_list
from django.utils.translation import gettext_lazy as _

LONGEST = 64
OFFSET = re.compile(r"(utc|gmt)?\s*[-+−]\s*\d[\d:.]*|[a-z]{1,3}t", re.IGNORECASE)
PROBLEMS = {
    "ambiguous": _("“%(typed)s” could be %(zones)s. Type the one that you mean."),
    "offset": _("“%(typed)s” doesn’t say when your clocks change. Type a big city near you, such as London."),
    "misspelt": _("We know no time zone called “%(typed)s”. Did you mean %(zones)s?"),
    "unknown": _("We know no time zone called “%(typed)s”. Try your capital, or another big city nearby."),
}


def find_time_zone(typed: str) -> str:
    """The zone's own name, from something like `London`, `europe/paris` or `são paulo`."""
    typed = typed.strip()[:LONGEST]
    spellings = _spellings()
    if zones := spellings.get(_plain(typed)):
        if len({_clocks(zone) for zone in zones}) == 1:  # one place may have several names
            return typed if typed in zones else min(zones, key=len)
        raise _refusal("ambiguous", typed, zones)
    if OFFSET.fullmatch(typed):
        raise _refusal("offset", typed, [])
    city = _plain(typed.partition(",")[0])
    if near := get_close_matches(city, spellings, n=1, cutoff=0.8):
        raise _refusal("misspelt", typed, spellings[near[0]][:1])
    raise _refusal("unknown", typed, [])


def _refusal(problem: str, typed: str, zones: list[str]) -> ValidationError:
    params = {"typed": typed, "zones": lazy(get_text_list, str)(zones)}
    return ValidationError(PROBLEMS[problem], code="invalid", params=params)


@cache
def _spellings() -> dict[str, list[str]]:
    zones = sorted(available_timezones() - {"localtime", "Factory"})
    cities = defaultdict(list)
    for zone in zones:
        if not zone.startswith("Etc/"):  # its GMT+1 is an hour behind Greenwich
            cities[_plain(zone.rpartition("/")[2])].append(zone)
    return cities | {_plain(zone): [zone] for zone in zones}


def _plain(name: str) -> str:
    """Letters and digits without accents, and the sign of an offset."""
    return "".join(re.findall(r"[a-z\d]|[-+](?=\s*\d)", unicodedata.normalize("NFKD", name).lower()))


def _clocks(zone: str) -> tuple[timedelta | None, ...]:
    now = datetime.now(UTC)
    return tuple((now + timedelta(weeks=week)).astimezone(ZoneInfo(zone)).utcoffset() for week in range(53))

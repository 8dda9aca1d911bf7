"""Reading JSON that somebody sent. Checking a value costs far more than parsing it, so few are let in."""

import io
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MOST_VALUES, DEEPEST = 1_000, 20


class SmallJSONParser(JSONParser):
    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> Any:
        try:
            parsed = super().parse(stream, *args, **kwargs)
        except RecursionError:
            raise _too_deep() from None
        level, count = [parsed], 0
        for _depth in range(DEEPEST + 1):
            holders = [each for each in level if isinstance(each, dict | list)]
            count += sum(map(len, holders))
            if count > MOST_VALUES:
                message = _("This request holds too many values. The most is %(most)s.")
                raise ParseError(message % {"most": f"{MOST_VALUES:,}"}, code="too_many_values")
            level = [
                inner for each in holders for inner in (each.values() if isinstance(each, dict) else each)
            ]
            if not level:
                return parsed
        raise _too_deep()


def parse_json(text: str) -> Any:
    """Or raise `ParseError`."""
    return SmallJSONParser().parse(io.BytesIO(text.encode()))


def _too_deep() -> ParseError:
    message = _("This request is nested too deeply. The most is %(most)s levels.")
    return ParseError(message % {"most": DEEPEST}, code="too_deep")

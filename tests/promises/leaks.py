"""Ways to tell that a response gives something away."""

import re
from datetime import datetime, timedelta

from django.utils import timezone

from contours.maths.geometry.drawing import svg

STARTED = timezone.now() - timedelta(seconds=1)


def comparable(response):
    """All of a response but its CSRF tokens, which are random, and the times of the test's own steps."""

    def unless_just_now(time):
        return "now" if STARTED < datetime.fromisoformat(time[0]) <= timezone.now() else time[0]

    text = re.sub(r'(csrf[a-z]*"?(?: value)?=)"\w{64}"', r"\1", response.content.decode("latin-1"))
    text = re.sub(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)", unless_just_now, text)
    headers = {name: value for name, value in response.items() if name not in {"Expires", "Content-Length"}}
    return response.status_code, headers, sorted(response.cookies), text


def stroke(points):
    """Enough of a drawing to know it by, in any look: the lashes, nose and mouth."""
    return re.findall(r'pathLength="1" d="([^"]{60})', svg(points))[2]

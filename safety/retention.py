"""How long evidence is kept. The privacy page prints these, and docs/privacy.md repeats them."""

from datetime import timedelta

ENDED_CHAT = timedelta(days=30)
DEPARTURE = timedelta(days=30)
REPORT = timedelta(days=180)
DECISION = timedelta(days=730)

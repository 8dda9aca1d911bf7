"""How long evidence is kept. The privacy page prints these, and docs/privacy.md repeats them."""

from datetime import timedelta

ENDED_CHAT = timedelta(days=30)
DEPARTURE = timedelta(days=30)
# Of a decision. If erasure took it any sooner, a moderator could see that the address had an account.
TYPED_ADDRESS = timedelta(days=30)
REPORT = timedelta(days=180)
DECISION = timedelta(days=730)

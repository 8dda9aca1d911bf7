"""Fills a site with a campus that has a history: a past round, its answers, chats, mail and reports.

It runs in a process of its own, as one Django serves one database. It prints what a visitor needs.
"""

import json
import os
import sys
from datetime import timedelta
from typing import Any

import numpy as np

from harness.site import attach

attach(dict(os.environ))

from django.contrib.auth.hashers import make_password
from django.db import connection, transaction
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from benchmarks.web.viewers import dress, guard, token_of, tokens_by_state
from benchmarks.web.visitor import PASSWORD
from chat.models import Message
from chat.views import CHATS_A_PAGE
from contours.models import PhotoJob
from contours.shown import family_for
from harness.population import populate
from matching.maths.simulation import World
from matching.models.matches import Answer, Match, Side
from matching.models.rounds import Round, Schedule
from members.models import Community, Consent, Member, Pool
from notifications.models import Notice
from notifications.preferences import unsubscribe_url
from organiser.site import save_settings, stored_settings
from safety.reports import report_match

BATCH = 2_000
HAND = 5  # open matches of the member whose pages are timed, who is the first of those who can visit
MESSAGES = 10  # in each chat, but for that member's
LONG_CHATS, LONG_CHAT = CHATS_A_PAGE, 100


def add_matches(
    round_: Round, pairs: list[tuple[int, int]], *, mutual: int, messages: int, days: int
) -> None:
    """The first `mutual` pairs chat. The deadline is `days` from now."""
    now = timezone.now()
    matches = Match.objects.bulk_create(
        Match(
            round=round_,
            first_id=min(pair),
            second_id=max(pair),
            deadline=now + timedelta(days=days),
            mutual_at=now if number < mutual else None,
        )
        for number, pair in enumerate(pairs)
    )
    Side.objects.bulk_create(
        Side(
            match=match,
            member_id=pair[side],
            partner_id=pair[1 - side],
            family=0,
            predicted_rating=4.5,
            predicted_chance=0.5,
            opened_at=now,
            answered_at=now if match.mutual_at or days < 0 else None,
            answer=Answer.YES if match.mutual_at else (Answer.NO if days < 0 else ""),
        )
        for match, pair in zip(matches, pairs, strict=True)
        for side in (0, 1)
    )
    Message.objects.bulk_create(
        Message(match=match, number=n + 1, sender_id=pair[n % 2], text="Coffee on Thursday, at about four?")
        for match, pair in zip(matches[:mutual], pairs, strict=False)
        for n in range(messages)
    )
    Notice.objects.bulk_create(
        Notice(member_id=pk, kind=Notice.Kind.MATCH, key=f"past-{match.pk}", state=Notice.State.SENT)
        for match, pair in zip(matches, pairs, strict=True)
        for pk in pair
    )


def past_round(pool: Pool, ids: list[int], logins: int) -> Round:
    now = timezone.now()
    round_ = Round.objects.create(
        pool=pool, state=Round.State.PUBLISHED, finished_at=now, eligible=len(ids), pairs=len(ids) // 2
    )
    visitors, rest = ids[:logins], ids[logins:]
    for start in range(0, len(rest), BATCH):
        some = rest[start : start + BATCH]
        with transaction.atomic():
            pairs = list(zip(some[::2], some[1::2], strict=False))
            add_matches(round_, pairs, mutual=len(pairs) // 4, messages=MESSAGES, days=-1)
    pairs = list(zip(visitors[2::2], visitors[3::2], strict=False))
    add_matches(round_, pairs, mutual=len(pairs), messages=MESSAGES, days=-1)
    pairs = [(ids[0], other) for other in ids[2 : 2 + LONG_CHATS]]
    add_matches(round_, pairs, mutual=LONG_CHATS, messages=LONG_CHAT, days=-1)
    hand = [ids[1], *ids[2 + LONG_CHATS : 1 + LONG_CHATS + HAND]]
    add_matches(round_, [(ids[0], other) for other in hand], mutual=0, messages=0, days=3)
    for side in Side.objects.filter(member__in=rest[:BATCH:10]).select_related("member", "partner", "match"):
        report_match(side=side, reason="other", note="For the queue to have a page.", block=False)
    return round_


def routes(patterns: list[Any], prefix: str = "/", namespace: str = "") -> dict[str, str]:
    """All but those of the API that only write."""
    found = {}
    for entry in patterns:
        if isinstance(entry, URLResolver):
            inner = namespace + (f"{entry.namespace}:" if entry.namespace else "")
            found |= routes(entry.url_patterns, f"{prefix}{entry.pattern}", inner)
        elif entry.name and (not hasattr(entry.callback, "cls") or hasattr(entry.callback.cls, "get")):
            found[namespace + entry.name] = f"{prefix}{entry.pattern}"
    return found


def build(size: int, logins: int) -> dict[str, Any]:
    settings = stored_settings()
    settings.controller_name, settings.controller_email = "The Students’ Union", "union@example.org"
    settings.documents = {"imprint": "The Students’ Union, College Road"}
    save_settings(settings=settings)
    pool = Pool.objects.create(name="Campus")
    Schedule.objects.create(pool=pool, days=[])  # no round but those that the benchmark starts
    community = Community.objects.create(name="Campus", pool=pool, admission=Community.Admission.OPEN)
    ids = np.sort(populate(community, World(size))).tolist()
    Consent.objects.update(wording=settings.consent_wording_id)
    Member.objects.filter(pk__in=ids[:logins]).update(password=make_password(PASSWORD))
    members = list(Member.objects.filter(pk__in=ids[:logins]).order_by("pk"))
    dress(members[: 1 + LONG_CHATS + HAND])
    round_ = past_round(pool, ids, logins)
    sides = members[0].sides.order_by("pk")
    for side in sides:
        sides.filter(pk=side.pk).update(family=family_for(side.partner))
    chat = sides.filter(match__mutual_at__isnull=False)[0].match
    Match.objects.filter(pk=chat.pk).update(swapped_at=timezone.now(), asked_at=timezone.now())
    job = PhotoJob.objects.create(
        member=members[0], state="traced", packed=members[0].contour.packed, deadline=timezone.now()
    )
    viewers = tokens_by_state(
        member=members[0], unmatched=members[19], guarded=members[40], banned=members[42]
    )
    passkey = guard(members[40])
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")
    return {
        "tokens": [token_of(member) for member in members],
        "emails": [member.email for member in members],
        "viewers": viewers,
        "hand": [str(side.match.public_id) for side in sides.filter(match__mutual_at=None)],
        "chat": str(chat.public_id),
        "passkey": passkey.pk,
        "unsubscribe": unsubscribe_url(members[0], "match").split("/")[-2],
        "pool": pool.pk,
        "round": round_.pk,
        "job": str(job.public_id),
        "routes": routes(get_resolver().url_patterns),
    }


if __name__ == "__main__":
    print(json.dumps(build(*map(int, sys.argv[1:]))))

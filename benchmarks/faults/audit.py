"""Holds the database against what the site acknowledged."""

import time
from collections import Counter
from typing import Any

from benchmarks.faults.people import Person


def unfinished_jobs() -> int:
    from django.db import connection

    from contours.models import PhotoJob
    from matching.models.rounds import Round
    from notifications.models import Notice

    connection.close()
    time.sleep(1)
    return (
        PhotoJob.objects.filter(state__in=PhotoJob.UNDER_WAY).count()
        + Round.objects.filter(state__in=Round.UNDER_WAY).count()
        # Those about unread messages wait ten minutes by design.
        + Notice.objects.filter(state=Notice.State.WAITING).exclude(kind=Notice.Kind.MESSAGES).count()
    )


def audit(people: list[Person]) -> dict[str, float]:
    from chat.models import Message
    from matching.models.matches import Side
    from matching.models.rounds import Round
    from matching.models.tastes import Rating

    def lost(rows: Any, acknowledged: set[tuple[Any, ...]]) -> int:
        return len(acknowledged - {(email, str(key), value) for email, key, value in rows})

    ratings = {(person.email, *rating) for person in people for rating in person.ratings.items()}
    answers = {(person.email, *answer) for person in people for answer in person.answers.items()}
    sent = [message for person in people for message in person.messages]
    stored = Counter(map(str, Message.objects.values_list("client_id", flat=True)))
    offers = list(Side.objects.values_list("member", "partner"))
    published = Round.objects.filter(state=Round.State.PUBLISHED)
    return {
        "ratings": len(ratings),
        "ratings_lost": lost(
            Rating.objects.values_list("member__email", "card__public_id", "value"), ratings
        ),
        "answers": len(answers),
        "answers_lost": lost(
            Side.objects.values_list("member__email", "match__public_id", "answer"), answers
        ),
        "messages": len(sent),
        "messages_lost": sum(stored[message] == 0 for message in sent),
        "messages_doubled": stored.total() - len(stored),
        "rounds_published": published.count(),
        "rounds_incomplete": sum(round_.matches.count() != round_.pairs for round_ in published),
        "rounds_failed": Round.objects.filter(state=Round.State.FAILED).count(),
        "matches_doubled": len(offers) - len(set(offers)),
    }

"""Gives a simulated pool a past: earlier rounds and never-match lists. For PostgreSQL only."""

from datetime import timedelta

import numpy as np
from django.db import connection, transaction
from django.utils import timezone

from matching.models.rounds import Round
from matching.rounds.gathering import RECENT
from members.models import Pool

# Members with even places meet those an odd distance on, and no distance is used twice.
MATCHES = """
    INSERT INTO matching_match (public_id, round_id, first_id, second_id, created_at, deadline)
    SELECT lpad(to_hex(%(round)s::bigint << 40 | (%(low)s::bigint + one) << 4 | n), 32, '0')::uuid, %(round)s,
        %(low)s + LEAST(one, other), %(low)s + GREATEST(one, other), %(then)s, %(then)s + interval '3 days'
    FROM generate_series(0, %(count)s - 1, 2) one, generate_series(1, %(each)s) n,
        LATERAL (SELECT (one + 2 * (%(weeks)s * %(each)s + n) + 1) %% %(count)s AS other) partner
"""
# Half of the members answer, one time in three with a yes.
SIDES = """
    INSERT INTO matching_side (match_id, member_id, partner_id, veil, predicted_rating, predicted_chance,
        answer, answered_at, opened_at)
    SELECT id, member, first_id + second_id - member, '', 4, 0.35,
        CASE WHEN at IS NULL THEN '' WHEN random() < 0.35 THEN 'yes' ELSE 'no' END, at, at
    FROM matching_match, LATERAL (VALUES (first_id), (second_id)) sides (member),
        LATERAL (SELECT CASE WHEN member / 2 %% 2 = 0 THEN created_at END AS at) answered
    WHERE round_id = %(round)s
"""
# One member in ten lists the addresses of a hundred others.
LISTS = """
    INSERT INTO members_block (member_id, left_by, address_hash, kind, created_at)
    SELECT %(low)s + one, '', listed.address_hash, 'listed', now() - interval '1 week'
    FROM generate_series(0, %(count)s - 1, 10) one, generate_series(1, 100) n, members_member listed
    WHERE listed.id = %(low)s + (one + 7 * n) %% %(count)s
"""


@transaction.atomic
def add_history(pool: Pool, ids: np.ndarray, *, rounds: int, matches_each: int) -> None:
    """`ids` are consecutive. Only the matches that still count towards presence get their sides."""
    terms = {"low": int(ids[0]), "count": len(ids), "each": matches_each}
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # skips the checks of foreign keys
        cursor.execute(LISTS, terms)
        for weeks in range(rounds, 0, -1):
            then = timezone.now() - timedelta(weeks=weeks)
            round_ = Round.objects.create(
                pool=pool, state=Round.State.PUBLISHED, started_at=then, finished_at=then, settled_at=then
            )
            cursor.execute(MATCHES, terms | {"round": round_.pk, "then": then, "weeks": weeks})
            if timedelta(weeks=weeks) <= RECENT:
                cursor.execute(SIDES, {"round": round_.pk})

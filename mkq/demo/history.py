"""The rounds that the demo opens with: real ones, moved back into the past weeks."""

from datetime import timedelta

import numpy as np
from django.db.models import F, QuerySet

from matching.matches.deadlines import settle_rounds
from matching.models.matches import Match, Side
from matching.models.rounds import Round
from matching.rounds.running import run_round
from members.models import Member, Pool
from mkq.demo.answering import answer_each_other

ROUNDS, TURNING_UP = 3, 0.7
WEEK = timedelta(weeks=1)


def play_past_rounds(pool: Pool, members: list[Member], rng: np.random.Generator) -> None:
    for _week in range(ROUNDS):
        round_ = run_round(pool=pool)
        present = [member.pk for member in members if rng.random() < TURNING_UP]
        answer_each_other(Side.objects.filter(match__round=round_, member__in=present))
        _move_back(Round.objects.all(), "started_at", "finished_at", "settled_at")
        _move_back(Match.objects.all(), "created_at", "deadline", "mutual_at")
        _move_back(Side.objects.all(), "opened_at", "answered_at")
    settle_rounds()


def _move_back(rows: QuerySet, *moments: str) -> None:
    rows.update(**{name: F(name) - WEEK for name in moments})

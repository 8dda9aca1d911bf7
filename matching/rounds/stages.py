"""The work of each stage of a round.

Each function computes at leisure, and returns what is to be written. That runs in the transaction which
marks the step done, so only one of any workers that do the same step leaves a trace.
"""

from collections.abc import Callable

import numpy as np
from django.utils import timezone

from matching.matches.deadlines import settle_rounds
from matching.maths.pairing.solve import pair
from matching.models.rounds import Round, Step
from matching.rounds.figures import fill_in_figures
from matching.rounds.gathering import gather
from matching.rounds.proposals import Proposal
from matching.rounds.publishing import publish
from matching.rounds.shards import Shard, count_shards

Writes = Callable[[], None]
State = Round.State


def deal_shards(round_: Round) -> Writes:
    if not round_.is_preview:
        settle_rounds()  # a deadline may have passed this very moment, and with it somebody's last chance
    round_.shards = count_shards(round_.pool_id)

    def write() -> None:
        round_.save(update_fields=["shards"])
        pairing = [Step(round=round_, stage=State.PAIRING, shard=shard) for shard in range(round_.shards)]
        Step.objects.bulk_create([*pairing, Step(round=round_, stage=State.PUBLISHING)])

    return write


def pair_shard(round_: Round, step: Step) -> Writes:
    gathered = gather(Shard(round_, step.shard))
    pairs = pair(gathered.entrants, np.random.default_rng([round_.pk, step.shard]))
    proposal = Proposal.of(gathered, pairs).pack()

    def write() -> None:
        Step.objects.filter(pk=step.pk).update(result=proposal)

    return write


def publish_shards(round_: Round) -> Writes:
    results = round_.steps.filter(stage=State.PAIRING).order_by("shard").values_list("result", flat=True)
    proposals = [Proposal.unpack(result) for result in results]

    def write() -> None:
        fill_in_figures(round_, proposals if round_.is_preview else publish(round_, proposals))
        end_round(round_, State.PREVIEWED if round_.is_preview else State.PUBLISHED)

    return write


def end_round(round_: Round, state: Round.State) -> None:
    round_.state, round_.finished_at = state, timezone.now()
    round_.save()
    round_.steps.all().delete()

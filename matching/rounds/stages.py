"""The work of each stage of a round.

Each function computes at leisure, and returns what is to be written. That runs in the transaction which
marks the step done, so only one of any workers that do the same step leaves a trace.
"""

from collections import Counter
from collections.abc import Callable

import numpy as np
from django.utils import timezone

from matching.matches.deadlines import settle_rounds
from matching.maths.pairing import policy
from matching.maths.pairing.candidates import Edge, count_blocks, find_candidates
from matching.maths.pairing.solve import EXACT_UP_TO, pair_candidates, pair_exactly
from matching.models.rounds import Reason, Round, Step
from matching.rounds.gathering import Snapshot, gather
from matching.rounds.publishing import prepare_offers, record_left_out, write_matches

Writes = Callable[[], None]
State = Round.State


def gather_members(round_: Round, step: Step) -> Writes:
    if not round_.is_preview:
        settle_rounds()  # a deadline may have passed this very moment, and with it somebody's third match
    snapshot, obstacles = gather(round_)
    blocks = count_blocks(snapshot.entrants) if len(snapshot.ids) > EXACT_UP_TO else 0

    def write() -> None:
        Step.objects.filter(pk=step.pk).update(result=snapshot.pack())
        scoring = [Step(round=round_, stage=State.SCORING, block=block) for block in range(blocks)]
        Step.objects.bulk_create([*scoring, Step(round=round_, stage=State.PAIRING)])
        round_.eligible, round_.left_out = len(snapshot.ids), obstacles
        round_.save(update_fields=["eligible", "left_out"])

    return write


def score_block(round_: Round, step: Step, snapshot: Snapshot) -> Writes:
    rng = np.random.default_rng([round_.pk, step.block])
    edges = find_candidates(
        snapshot.entrants, snapshot.prices, rng, step.block, count_blocks(snapshot.entrants)
    )

    def write() -> None:
        Step.objects.filter(pk=step.pk).update(result=edges.tobytes())

    return write


def pair_members(round_: Round, snapshot: Snapshot) -> Writes:
    ids, entrants = snapshot.ids, snapshot.entrants
    if blocks := list(
        round_.steps.filter(stage=State.SCORING).order_by("block").values_list("result", flat=True)
    ):
        edges = np.frombuffer(b"".join(blocks), Edge)
        chosen = pair_candidates(entrants, snapshot.prices, edges, np.random.default_rng(round_.pk))
    else:
        chosen = pair_exactly(entrants)
    offers = None if round_.is_preview else prepare_offers(round_, ids[chosen])
    reasons = np.where(policy.seeks_narrowly(entrants), Reason.NARROW_FILTERS, Reason.NO_PARTNER).astype(
        object
    )
    reasons[chosen] = Reason.WITHDRAWN.value

    def write() -> None:
        pairs = chosen[np.isin(ids[chosen[:, 0]], write_matches(round_, offers))] if offers else chosen
        left = np.setdiff1d(np.arange(len(ids)), pairs)
        if offers:
            spans = (entrants.oldest - entrants.youngest + 1).tolist()
            record_left_out(
                {int(ids[i]): spans[i] if reasons[i] == Reason.NARROW_FILTERS else None for i in left}
            )
        viewers, shown = pairs.ravel(), pairs[:, ::-1].ravel()
        round_.pairs = len(pairs)
        round_.expected_yeses = float(entrants.presence[viewers] @ entrants.yes_chance(viewers, shown))
        round_.expected_mutual = float(entrants.mutual_chance(pairs).sum())
        round_.left_out |= Counter(reasons[left])
        end_round(round_, State.PUBLISHED if offers else State.PREVIEWED)

    return write


def end_round(round_: Round, state: Round.State) -> None:
    round_.state, round_.finished_at = state, timezone.now()
    round_.save()
    round_.steps.all().delete()

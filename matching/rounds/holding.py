"""Keeps a restored site from pairing members before the erasures and bans since its backup are repeated."""

from datetime import timedelta

from django.utils import timezone

from matching.models.rounds import Round, Schedule, Step
from matching.rounds.schedule import slot_after

TIME_TO_CHECK = timedelta(days=1)


def hold_rounds() -> list[Round]:
    """Hold each schedule whose slot is past or near. Stop the rounds under way, and return them."""
    now = timezone.now()
    Schedule.objects.filter(next_at__lte=now + TIME_TO_CHECK).update(next_at=None)
    under_way = Round.objects.filter(state__in=Round.UNDER_WAY)
    stopped = list(under_way.select_related("pool"))
    Step.objects.filter(round__in=under_way).delete()
    under_way.update(state=Round.State.FAILED, finished_at=now)
    return stopped


def held_schedules() -> list[Schedule]:
    """They have a slot ahead, but no next round until `change_schedule` gives them one."""
    idle = Schedule.objects.filter(next_at=None).select_related("pool").order_by("pool")
    return [schedule for schedule in idle if slot_after(schedule, timezone.now())]

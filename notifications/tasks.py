from celery import shared_task
from django.conf import settings
from django.core.cache import cache

from notifications import delivery


@shared_task
def deliver_notices() -> None:
    for lane in delivery.LANES:
        if delivery.due(lane).exists():
            deliver_lane.delay(lane)


@shared_task
def deliver_lane(lane: str) -> None:
    # One sender a lane, so that a long queue or a silent server cannot occupy every worker.
    # Nothing rests on this lock but that: it is the claim that keeps a notice from going twice.
    lock = f"notifications:sending:{lane}"
    # Codes renew theirs, so that it soon lapses if their sender dies. Other mail may wait for a slow answer.
    seconds = 30 + (settings.MAIL_PATIENCE if lane == "mail" else 0)
    if not cache.add(lock, True, seconds):
        return
    try:
        carry_on = delivery.deliver(lane=lane, still_sending=lambda: cache.touch(lock, seconds))
    finally:
        cache.delete(lock)
    if carry_on and delivery.due(lane).exists():
        deliver_lane.delay(lane)


@shared_task
def clear_old_notices() -> None:
    delivery.clear_old_notices()

from celery import shared_task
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
    if not cache.add(lock, True, timeout=30):
        return
    try:
        carry_on = delivery.deliver(lane=lane)
    finally:
        cache.delete(lock)
    if carry_on and delivery.due(lane).exists():
        deliver_lane.delay(lane)


@shared_task
def clear_old_notices() -> None:
    delivery.clear_old_notices()

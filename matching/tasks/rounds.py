from celery import shared_task

from matching.matches import open_held_chats
from matching.rounds import running, tending


@shared_task
def advance_round(round_id: int) -> None:
    running.work_on_round(round_id)


@shared_task
def sweep_rounds() -> None:
    running.wake_stalled_rounds()
    running.start_due_rounds()


@shared_task
def tend_matches() -> None:
    open_held_chats()
    tending.send_reminders()
    tending.settle_rounds()

from celery import shared_task

from matching.rounds import running


@shared_task
def advance_round(round_id: int) -> None:
    running.work_on_round(round_id)


@shared_task
def sweep_rounds() -> None:
    running.wake_stalled_rounds()
    running.start_due_rounds()

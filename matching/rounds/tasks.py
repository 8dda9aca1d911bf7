from celery import shared_task

from matching.rounds import running


@shared_task
def sweep_rounds() -> None:
    running.wake_stalled_rounds()
    running.start_due_rounds()

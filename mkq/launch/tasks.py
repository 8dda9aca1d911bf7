from celery import shared_task

from mkq.launch import nudge


@shared_task
def nudge_newcomers() -> None:
    nudge.nudge_newcomers()

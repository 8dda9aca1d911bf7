from celery import shared_task

from chat.unread import notify_of_unread


@shared_task(expires=60)
def sweep_unread() -> None:
    notify_of_unread()

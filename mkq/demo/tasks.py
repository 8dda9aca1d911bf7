from celery import shared_task

from mkq.demo import playing


@shared_task(expires=2)
def play_demo_members() -> None:
    playing.answer_matches()
    playing.reply_to_visitors()

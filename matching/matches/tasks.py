from celery import shared_task

from matching.matches import deadlines, meetings, reminders
from matching.matches.answers import open_held_chats


@shared_task
def follow_up_matches() -> None:
    open_held_chats()
    reminders.send_reminders()
    deadlines.settle_rounds()
    meetings.ask_who_met()

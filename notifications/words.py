"""What each kind of notice says. None of it names anybody: a subject may show on a lock screen."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from notifications.models import Notice


@dataclass(frozen=True)
class Words:
    subject: StrOrPromise
    lead: StrOrPromise
    action: StrOrPromise
    page: str = "home"


WORDS: dict[str, Words] = {
    Notice.Kind.MATCH: Words(
        _("You have a new match"),
        _("We’ve found somebody you may like, and who may like you. Take a look, and say yes or no."),
        _("See your match"),
    ),
    Notice.Kind.REMINDER: Words(
        _("Your match is waiting"),
        _("You haven’t opened your match yet, and it closes soon. Either answer is fine."),
        _("See your match"),
    ),
    Notice.Kind.MUTUAL: Words(
        _("You both said yes"),
        _("Your chat is open, and you can now see their name and their exact contour."),
        _("Say hello"),
        page="inbox",
    ),
    Notice.Kind.MESSAGES: Words(
        _("You have unread messages"),
        _("Somebody wrote while you were away."),
        _("Read your messages"),
        page="inbox",
    ),
    Notice.Kind.PAUSED: Words(
        _("We’ve paused your matches"),
        _("Your last few matches went unanswered, so you’re sitting out. Come back whenever you like."),
        _("Resume"),
    ),
    Notice.Kind.MODERATION: Words(
        _("A message from the moderators"),
        _("The moderators have made a decision about your account. Log in to read it."),
        _("Read it"),
        page="decisions",
    ),
    Notice.Kind.REPORT: Words(
        _("A report is waiting"),
        _("A member has sent the moderators a report."),
        _("Open the queue"),
        page="admin:safety_report_changelist",
    ),
}

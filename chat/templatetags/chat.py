from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from chat.chats import unread_count

register = template.Library()


@register.simple_tag(takes_context=True)
def unread(context: template.RequestContext) -> int:
    """The member's unread messages, counted once per request."""
    remembered = vars(context.request)
    if "unread_count" not in remembered:
        remembered["unread_count"] = unread_count(context["user"])
    return remembered["unread_count"]


@register.filter(expects_localtime=True)
def briefly(moment: datetime) -> str:
    age = timezone.localdate() - moment.date()
    if age <= timedelta():
        return date_format(moment, "H:i")
    if age == timedelta(days=1):
        return _("Yesterday")
    return date_format(moment, "l" if age < timedelta(days=7) else _("j M"))

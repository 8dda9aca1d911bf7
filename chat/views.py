from itertools import accumulate
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from chat.chats import Ended, State, chat_for, inbox_for, state_of
from chat.messages import messages_of, preference_of, set_read_marks
from chat.models import LONGEST_CONTACT, LONGEST_MESSAGE, Preference
from chat.serializers import message_data
from common.forms import ActionForm, posted
from matching.matches.introductions import introduction_for
from matching.models.matches import Side
from members.access import MemberRequest, member_required

CHATS_A_PAGE = 30
# A message weighs up to 48 kB, and a page has 100 kB in all.
FIRST_MESSAGES, FIRST_CHARACTERS = 30, 1_500


class PreferenceForm(ActionForm):
    read_marks = Preference._meta.get_field("read_marks").formfield()

    def clean(self) -> dict[str, Any]:
        return {"shown": self.cleaned_data["read_marks"]}


@member_required
def inbox(request: MemberRequest) -> HttpResponse:
    # Django's paginator would count the chats first, which costs nearly as much as fetching them.
    asked = request.GET.get("page", "")[:6]
    page = max(int(asked), 1) if asked.isdecimal() else 1
    sides = list(inbox_for(request.user)[(page - 1) * CHATS_A_PAGE : page * CHATS_A_PAGE + 1])
    context = {"sides": sides[:CHATS_A_PAGE], "page": page, "has_older": len(sides) > CHATS_A_PAGE}
    return render(request, "chat/inbox.html", context) if sides or page == 1 else redirect("inbox")


@member_required
def chat(request: MemberRequest, public_id: UUID) -> HttpResponse:
    side = chat_for(request.user, public_id)
    them = introduction_for(side)
    try:
        state = them and state_of(side)
    except Ended:  # in the moment since the side was fetched
        state = None
    if not state:
        return render(request, "chat/ended.html", {"side": side})
    context = {
        "side": side,
        "them": them,
        "start": {
            "state": state._asdict(),
            "messages": _first_messages(side, state.newest),
            "first_unread": _first_unread(side, state),
        },
        "longest_message": LONGEST_MESSAGE,
        "longest_contact": LONGEST_CONTACT,
    }
    return render(request, "chat/chat.html", context)


def _first_messages(side: Side, up_to: int) -> list[dict[str, Any]]:
    """The newest few, so that the page opens full. It fetches any more that it has room for."""
    newest = list(messages_of(side).filter(number__lte=up_to).order_by("-number")[:FIRST_MESSAGES])
    lengths = accumulate(len(message.text) for message in newest)
    kept = [message for message, length in zip(newest, lengths, strict=True) if length <= FIRST_CHARACTERS]
    return [message_data(message, side.member_id) for message in reversed(kept)]


def _first_unread(side: Side, state: State) -> int | None:
    """It may lie before the messages that come with the page."""
    unread = messages_of(side).filter(sender=side.partner_id, number__gt=state.read, number__lte=state.newest)
    return unread.order_by("number").values_list("number", flat=True).first()


@member_required
def chat_settings(request: MemberRequest) -> HttpResponse:
    form = PreferenceForm(posted(request), initial={"read_marks": preference_of(request.user).read_marks})
    if form.run(set_read_marks, member=request.user):
        messages.success(request, _("Saved."))
        return redirect("you")
    return render(request, "chat/settings.html", {"form": form})

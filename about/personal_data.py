"""This app's part in a member's export and erasure, and in a report."""

from typing import Any

from about.editing import said_by
from members.models import Member


def export_data(member: Member) -> dict[str, Any]:
    said = said_by(member)
    picks = member.picks.select_related("topic").order_by("topic")
    return {
        "looking_for": said["looking_for"],
        "languages": said["languages"],
        "picks": [
            {
                "topic": str(pick.topic),
                "picked": pick.topic.options[pick.option],
                "created_at": pick.created_at,
            }
            for pick in picks
        ],
        "prompts": prompts_of(member),
    }


def erase_data(*, member: Member) -> None:
    """Every row goes with the member's."""


def prompts_of(member: Member) -> list[dict[str, str]]:
    return [
        {"prompt": str(one.topic), "text": one.text} for one in member.prompt_answers.select_related("topic")
    ]

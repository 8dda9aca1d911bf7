"""What tells a member's matches apart, and what they have done about each.

An ended chat shows the member's own words and nothing of the partner. A name would follow somebody
who has blocked them, and its going would show that the partner had erased their account.
"""

from uuid import UUID

from django.db.models import OuterRef, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from chat.models import Message
from matching.matches.fetching import matches_for
from matching.models.matches import Side
from members.models import Member
from safety.models import Report


def past_matches_for(viewer: Member) -> QuerySet[Side]:
    messages = Message.objects.filter(match=OuterRef("match")).order_by("number")
    own_words = messages.filter(sender=viewer).values("text")
    report = Report.objects.filter(match=OuterRef("match"), reporter=viewer).order_by("-pk")[:1]
    sides = (
        matches_for(viewer).select_related(None).defer(None).select_related("match", "partner", "departure")
    )
    return sides.annotate(
        messages_kept=Subquery(messages.reverse().values("number")[:1]),
        first_words=Subquery(own_words[:1]),
        last_words=Subquery(own_words.reverse()[:1]),
        reported_at=Subquery(report.values("created_at")),
        report_decided_at=Subquery(report.values("decided_at")),
    )


def past_match_for(viewer: Member, public_id: UUID) -> Side:
    return get_object_or_404(past_matches_for(viewer), match__public_id=public_id)

"""A few members, and the things that happen to them while they look at a page."""

from django.core.cache import cache
from django.utils import timezone

from contours.maths.geometry.layout import pack
from contours.models import PhotoJob
from contours.own_contour import set_contour
from contours.photos import discard_photo
from matching.matches.deadlines import settle_rounds
from matching.rounds.running import run_round
from members.consent import give_consent
from members.models import Session
from safety.models import Decision
from safety.moderation import decide
from tests.factories import face, make_match, make_member, make_staff
from tests.matching.pools import age_matches, make_ready


class Campus:
    def __init__(self, community, emails):
        self.community, self.moderator = community, make_staff("Moderator")
        members = [
            make_member(community, email.split("@")[0], email=email, seeks=["woman"]) for email in emails
        ]
        make_ready(*members)
        for couple in zip(members[::2], members[1::2], strict=True):
            make_match(*couple, mutual=True)

    def round(self):
        """Whoever has joined again is first given the contour and ratings that a round needs."""
        for member in self.community.members.exclude(birth_date=None).exclude(taste__ratings__gte=10):
            if not member.seeks:
                continue  # they have withdrawn their consent
            give_consent(member=member)
            set_contour(member=member, points=face(seed=member.pk), pipeline_version=1)
            member.ratings.all().delete()
            make_ready(member)
        run_round(pool=self.community.pool)

    def deadline(self):
        age_matches(hours=73)
        settle_rounds()
        cache.clear()  # days have passed, so no rate limit is still counting

    @staticmethod
    def trace_a_photo(member):
        """The row that the worker leaves, without the second that the face model takes."""
        discard_photo(member=member)
        traced = {"state": PhotoJob.State.TRACED, "packed": pack(face()), "pipeline_version": 1}
        return PhotoJob.objects.create(member=member, deadline=timezone.now(), **traced)

    def suspend_or_lift(self, member):
        action = Decision.Action.SUSPEND if member.in_good_standing else Decision.Action.LIFT
        decide(moderator=self.moderator, address_hash=member.address_hash, action=action)

    @staticmethod
    def expire_sessions(member):
        Session.objects.filter(member=member).delete()

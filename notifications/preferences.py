"""Which notices a member wants. Everything is on until they turn it off."""

from collections.abc import Iterable, Mapping

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.http import Http404
from django.urls import reverse

from members.models import Member
from notifications.models import Channel, Mute, Notice

Kind = Notice.Kind

OPTIONAL = [
    Kind.MATCH,
    Kind.LEFT_OUT,
    Kind.REMINDER,
    Kind.MUTUAL,
    Kind.ENDED,
    Kind.MESSAGES,
    Kind.SWAP,
    Kind.MEETING,
    Kind.PAUSED,
    Kind.ANNOUNCEMENT,
    Kind.NUDGE,
]
UNSUBSCRIBE = "notifications.unsubscribe"


def preferences_of(member: Member) -> dict[str, dict[str, bool]]:
    muted = set(member.mutes.values_list("kind", "channel"))
    return {kind.value: {way: (kind, way) not in muted for way in Channel.values} for kind in OPTIONAL}


@transaction.atomic
def set_preferences(*, member: Member, changes: Mapping[str, Mapping[str, bool]]) -> None:
    """`changes` is any part of what `preferences_of` returns."""
    member.lock()
    wanted = {kind: ways | dict(changes.get(kind, {})) for kind, ways in preferences_of(member).items()}
    member.mutes.all().delete()
    Mute.objects.bulk_create(
        Mute(member=member, kind=kind, channel=way)
        for kind, ways in wanted.items()
        for way, on in ways.items()
        if not on
    )


def is_wanted(notice: Notice) -> bool:
    """Asked at the moment of sending, so that a ban or an unsubscribe also stops what was waiting."""
    member = notice.member
    if member is None or notice.kind not in OPTIONAL:
        return True
    return (
        member.in_good_standing and not member.mutes.filter(kind=notice.kind, channel=notice.channel).exists()
    )


def unsubscribe(*, member: Member, kinds: Iterable[str]) -> None:
    set_preferences(member=member, changes={kind: {Channel.MAIL: False} for kind in kinds})


def unsubscribe_url(member: Member, kind: str) -> str:
    token = signing.Signer(salt=UNSUBSCRIBE).sign(f"{member.public_id.hex}:{kind}")
    return settings.SITE_URL + reverse("unsubscribe", args=[token])


def subscription_for(token: str) -> tuple[Member | None, Notice.Kind]:
    """Whose mail a link stops, and which. There is no member if they have since left."""
    try:
        public_id, kind = signing.Signer(salt=UNSUBSCRIBE).unsign(token).split(":")
    except signing.BadSignature:
        raise Http404 from None
    return Member.objects.filter(public_id=public_id).first(), Kind(kind)

"""Rows for tests, made the way the product makes them wherever that is quick."""

import io
import re
import time
import uuid
import zlib
from datetime import date, timedelta

import numpy as np
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import Group
from django.utils import timezone
from matplotlib.cbook import get_sample_data
from PIL import Image

from contours.maths.geometry.shape_model import shipped
from contours.own_contour import set_contour
from contours.shown import family_for
from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.models.matches import Answer, Match, Side
from matching.models.rounds import Round
from members.consent import give_consent
from members.models import Community, Member, Pool
from organiser.site import save_settings, stored_settings

PASSWORD = "ink on warm paper"
PASSWORD_HASH = make_password(PASSWORD)
APP_SECRET = "MKQTESTSMKQTESTSMKQTESTSMKQTESTS"


def make_community(name=None, *, domain=None, pool=None, **fields):
    name = name or f"College {uuid.uuid4().hex[:8]}"
    community = Community.objects.create(name=name, pool=pool or Pool.objects.create(name=name), **fields)
    if domain:
        community.domains.create(name=domain)
    return community


def organise(**changes):
    """Name a controller, which publishes the drafts, and change any other of the site's settings."""
    settings = stored_settings()
    named = {"controller_name": "The Students’ Union", "controller_email": "union@example.edu"}
    for name, value in (named | changes).items():
        setattr(settings, name, value)
    save_settings(settings=settings)


def face(gender="woman", seed=0):
    return shipped(gender).sample(1, np.random.default_rng(seed))[0]


def make_member(
    community, name="Member", *, gender="woman", seeks=None, contour=True, consent=True, email=None, **fields
):
    """A confirmed member with a profile and a contour, and no ratings. Their password is PASSWORD."""
    member = Member.objects.create_user(
        email or f"{uuid.uuid4().hex[:12]}@example.edu",
        community=community,
        display_name=name,
        gender=gender,
        seeks=seeks or (["man"] if gender == "woman" else ["woman"]),
        **{"birth_date": date(2000, 1, 1)} | fields,
    )
    if consent:
        give_consent(member=member)
    if contour:
        set_contour(member=member, points=face(gender, zlib.crc32(name.encode())), pipeline_version=1)
    return with_password(member)


def make_staff(role=None):
    """An Operator or a Moderator; with no role, an admin. Their login asks for `app_code()` too."""
    member = Member.objects.create_user(
        f"{uuid.uuid4().hex[:12]}@example.org", is_staff=True, is_superuser=not role
    )
    member.groups.set([Group.objects.get(name=role)] if role else [])
    TOTP.activate(member, APP_SECRET)
    return with_password(member)


def app_code(secret=APP_SECRET):
    """What an authenticator app shows just now."""
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30))


def with_password(member):
    member.password = PASSWORD_HASH
    member.save(update_fields=["password"])
    return member


def make_match(one, other, *, mutual=False, lasts=timedelta(hours=72), beside=None):
    """In a round of its own, or in that of the match `beside`."""
    first, second = sorted([one, other], key=lambda member: member.pk)
    if beside:
        round_, deadline = beside.round, beside.deadline
        Round.objects.filter(pk=round_.pk).update(pairs=round_.matches.count() + 1)
    else:
        round_ = Round.objects.create(pool=one.community.pool, state=Round.State.PUBLISHED, pairs=1)
        deadline = timezone.now() + lasts
    match = Match.objects.create(round=round_, first=first, second=second, deadline=deadline)
    for member, partner in [(one, other), (other, one)]:
        family = family_for(partner) if hasattr(partner, "contour") else 0
        Side.objects.create(
            match=match,
            member=member,
            partner=partner,
            family=family,
            predicted_rating=4.5,
            predicted_chance=0.5,
        )
    if mutual:
        for member in (one, other):
            answer_match(side=match_for(member, match.public_id), answer=Answer.YES)
        match.refresh_from_db()
    return match


def make_hand(member, size=3):
    """Several matches of one round, in the order in which the member is shown them."""
    matches = []
    for number in range(size):
        partner = make_member(member.community, f"Partner {number}", gender="man")
        matches.append(make_match(member, partner, beside=matches[0] if matches else None))
    return sorted(matches, key=lambda match: match.public_id)


def portrait():
    """The bytes of the public-domain portrait that matplotlib ships."""
    with get_sample_data("grace_hopper.jpg") as file:
        return file.read()


def blank_photo():
    buffer = io.BytesIO()
    Image.new("RGB", (600, 600), "grey").save(buffer, "JPEG")
    return buffer.getvalue()


def mailed_code(mail):
    """The code in a mail, be it Django's or one that an SMTP server received."""
    text = mail.get_body("plain").get_content() if hasattr(mail, "get_body") else mail.body
    return re.search(r"\b[A-Z0-9]{4}-[A-Z0-9]{4}\b", text)[0]

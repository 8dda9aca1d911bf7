"""After erasure, no table holds anything of the member but what docs/privacy.md says is kept."""

from datetime import date, timedelta

from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.cache import cache
from django.db.models import F
from django.test import Client
from django.urls import reverse

from about.editing import topics_for, update_about
from about.models import About, Pick, PromptAnswer, Topic
from chat.messages import send_message, set_read_marks
from chat.models import Message
from chat.swaps import offer_contact
from contours.maths.geometry.layout import pack
from contours.photos import submit_photo
from contours.tracing import photo_key
from matching.matches.fetching import match_for
from matching.models.matches import Match, Side
from matching.models.rounds import LeftOut
from members.addresses import hash_address
from members.models import Identity, Member
from members.moving import ask_to_move
from notifications.models import Device
from notifications.preferences import unsubscribe
from safety import retention
from safety.erasure import erase_own_account
from safety.models import Decision, Departure, Report
from safety.moderation import decide
from safety.never_match import list_addresses
from safety.reports import report_match
from safety.tasks import clear_old_evidence
from tests.factories import PASSWORD, face, make_match, make_member, make_staff
from tests.matching.rated import give_ratings
from tests.promises.tables import every_table, holding

APP_KEY = "OTTOLINESOTTOLINESOTTOLINESOTTOL"


def live_a_full_life(member, partner, outsider, pages):
    """Leave something in every table that can name a member, and return what to look for."""
    member.set_password(PASSWORD)  # the factories give everybody the same hash
    member.save(update_fields=["password"])
    Client().post(reverse("account_login"), {"login": member.email, "password": PASSWORD})
    Client().post(reverse("account_reset_password"), {"email": member.email})
    Client().post(reverse("account_signup"), {"email": member.email, "password1": PASSWORD})
    browser, admin = pages(member), make_staff()
    TOTP.activate(member, APP_KEY)
    Device.objects.create(member=member, session_id=browser.session.session_key, endpoint="an-endpoint")
    unsubscribe(member=member, kinds=["match"])
    set_read_marks(member=member, shown=False)
    give_ratings([member])
    ask_to_move(member=member, email="otto@home.example")
    About.objects.create(member=member)
    Pick.objects.create(member=member, topic=Topic.objects.create(kind="interest", text="Bookbinding"))
    PromptAnswer.objects.create(
        member=member, topic=Topic.objects.create(kind="prompt", text="Why?"), text="So"
    )
    interest, prompt = (min(topics_for(member)[kind]) for kind in ["interest", "prompt"])
    update_about(
        member=member, interests=[interest], prompts=[{"prompt": prompt, "text": "A written prompt"}]
    )
    LeftOut.objects.create(member=member)
    Identity.objects.create(member=member, provider="a-provider", subject_hash="a-subject")
    SocialAccount.objects.create(user=member, provider="unused", uid="1")  # allauth has it; we never fill it
    list_addresses(member=member, text="an-ex@example.edu")
    LogEntry.objects.log_actions(member.pk, [member.community], ADDITION)
    pages(admin).post(
        reverse("admin:members_member_change", args=[member.pk]), {"community": member.community_id}
    )
    member.groups.add(Group.objects.first())
    member.user_permissions.add(Permission.objects.first())

    later = make_member(member.community)
    for other, words in [(partner, "Unreported words"), (outsider, "Reported words")]:
        side = match_for(member, make_match(member, other, mutual=True).public_id)
        send_message(side=side, text=words)
        offer_contact(side=side, contact="A telephone number")
    report_match(side=match_for(outsider, side.match.public_id), reason="other")
    report_match(side=side, reason="other", note="Their own report")
    make_match(member, later)
    Side.objects.filter(partner=member).update(stand_in=pack(face(seed=99)))
    decide(moderator=admin, address_hash=member.address_hash, action="warn", message="A warning")
    return browser, submit_photo(member=member, photo=b"A waiting photo")


def rows_naming(pk):
    relations = [field for field in Member._meta.get_fields(include_hidden=True) if field.auto_created]
    links = [relation.field for relation in relations if relation.is_relation]
    return {str(link): link.model._base_manager.filter(**{link.name: pk}).exists() for link in links}


def test_nothing_is_left_but_what_the_docs_say_and_only_for_as_long(community, partner, outsider, pages):
    member = make_member(community, "Ottoline", email="otto.line@example.edu", birth_date=date(1987, 6, 5))
    browser, job = live_a_full_life(member, partner, outsider, pages)
    gone = [
        member.email,
        member.password,
        member.birth_date,
        str(member.public_id)[-12:],
        pack(member.contour.points),
        str(member.contour.features[0]),
        pack(face(seed=99)),
        bytes(member.taste.packed) or member.email,
        f"'_auth_user_id': '{member.pk}'",
        browser.session.session_key,
        hash_address("an-ex@example.edu"),
        APP_KEY,
        "an-endpoint",
        "a-subject",
        "A telephone number",
    ]
    kept = {
        "Unreported words": {"chat_message"},
        "Reported words": {"chat_message", "safety_report"},
        "Their own report": {"safety_report"},
        "Ottoline": {"safety_report"},
        "A written prompt": {"safety_report"},
        "A warning": {"safety_decision"},
        member.address_hash: {"safety_departure", "safety_report", "safety_decision", "members_block"},
    }

    def found():
        tables = every_table()
        return {needle: holding(needle, tables) for needle in [*gone, *kept] if holding(needle, tables)}

    assert [link for link, has_rows in rows_naming(member.pk).items() if not has_rows] == []
    assert set(found()) == {*gone, *kept}
    assert {"members_session", "django_admin_log", "notifications_notice"} < found()[member.email]

    assert browser.post(reverse("erase"), {"password": PASSWORD}).status_code == 302
    assert not any(rows_naming(member.pk).values())
    assert found() == kept
    assert cache.get(photo_key(job)) is None

    long_ago = retention.DECISION + timedelta(days=1)
    Match.objects.update(ended_at=F("ended_at") - long_ago)
    for model in (Departure, Report, Decision):
        model.objects.update(created_at=F("created_at") - long_ago)
    clear_old_evidence()
    assert found() == {member.address_hash: {"members_block"}}


def test_a_chat_goes_at_once_when_nobody_is_left_to_report_it(member, partner, mutual_match):
    send_message(side=match_for(member, mutual_match.public_id), text="Hello")
    for leaver in (member, partner):
        erase_own_account(member=leaver, password=PASSWORD)
    assert not Message.objects.exists()
    assert not Departure.objects.exists()


def test_erasure_logs_nobody_else_out(member, community, client):
    namesake = make_member(community, email=f"o.{member.email}")
    client.post(reverse("account_login"), {"login": namesake.email, "password": PASSWORD})
    erase_own_account(member=member, password=PASSWORD)
    assert client.get(reverse("you")).status_code == 200

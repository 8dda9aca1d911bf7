"""A notice says what is true when it is sent, which may be long after it was queued."""

from datetime import UTC, datetime

import pytest
from django.urls import reverse
from django.utils import timezone

from chat.messages import mark_read, send_message
from chat.swaps import offer_contact, withdraw_contact
from chat.unread import notify_of_unread
from matching.matches.answers import answer_match, leave_match, mark_opened
from matching.matches.deadlines import settle_rounds
from matching.matches.fetching import match_for
from matching.matches.meetings import ASK_AFTER, ask_who_met
from matching.models.matches import Answer, Match
from matching.models.rounds import LeftOut
from members.models import Member
from members.pausing import pause, resume
from mkq.launch.announcements import send_announcement, version_of
from mkq.launch.models import Announcement
from notifications.models import Notice
from notifications.news import WRITERS
from notifications.outbox import notify
from notifications.preferences import set_preferences
from safety.models import Decision, Report
from safety.moderation import decide
from safety.reports import report_match
from tests.factories import make_staff
from tests.matching.rated import give_ratings

Kind = Notice.Kind


def run_out():
    Match.objects.update(deadline=timezone.now())
    settle_rounds()


def queue(kind, member, partner, match):
    """Makes the news true and queues it alone. Returns whom it is for, and the page that it leads to."""
    mine, theirs = (match_for(each, match.public_id) for each in (member, partner))
    reader, page = member, reverse("match", args=[match.public_id])
    if kind in {Kind.MUTUAL, Kind.MESSAGES, Kind.SWAP}:
        for side in (mine, theirs):
            answer_match(side=side, answer=Answer.YES)
        send_message(side=theirs, text="Hello")
        notify_of_unread()
        offer_contact(side=theirs, contact="@Rowan")
        page = reverse("inbox") if kind == Kind.MESSAGES else reverse("chat", args=[match.public_id])
    elif kind == Kind.MEETING:
        week_ago = timezone.now() - ASK_AFTER
        Match.objects.update(mutual_at=week_ago, swapped_at=week_ago)
        ask_who_met()
        page = reverse("met", args=[match.public_id])
    elif kind == Kind.ENDED:
        answer_match(side=mine, answer=Answer.YES)
        run_out()
        page = reverse("home")
    elif kind == Kind.ANNOUNCEMENT:
        announcement = Announcement.objects.create(pool=member.community.pool, subject="Soon", text="Friday")
        send_announcement(announcement=announcement, version=version_of(announcement))
        page = reverse("home")
    elif kind in {Kind.NUDGE, Kind.DORMANT}:
        Member.objects.update(last_seen_on="2020-01-01")
        notify(member_ids=[member.pk], kind=kind, key="")
        page = reverse("home")
    elif kind == Kind.MODERATION:
        decide(moderator=make_staff(), address_hash=member.address_hash, action="warn", message="Be kind")
        page = reverse("decisions")
    elif kind == Kind.REPORT:
        reader, page = make_staff("Moderator"), reverse("admin:safety_report_changelist")
        report_match(side=mine, reason=Report.Reason.values[0])
    else:
        notify(member_ids=[member.pk], kind=kind, key=str(match.round_id))
    if kind == Kind.LEFT_OUT:
        give_ratings([member])
        match.delete()
        LeftOut.objects.create(member=member)
        page = reverse("home")
    if kind == Kind.PAUSED:
        pause(member=member, why=Member.Pause.SILENT)
        page = reverse("you")
    Notice.objects.exclude(kind=kind, member=reader).delete()
    return reader, page


def test_every_kind_but_account_mail_has_a_writer():
    assert set(WRITERS) == set(Kind) - {Kind.ACCOUNT}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_notice_leads_to_its_page_in_plain_text_and_html_and_names_nobody(
    later, mailoutbox, member, partner, match, kind
):
    reader, page = queue(kind, member, partner, match)
    later()
    [mail] = mailoutbox
    assert mail.to == [reader.email]
    for body in [mail.body, mail.alternatives[0].content]:
        assert f"http://localhost:8000{page}" in body
        assert "Rowan" not in body
        assert "Wren" not in body


MEANWHILE = {
    "answered": lambda side: answer_match(side=side, answer=Answer.NO),
    "opened": lambda side: mark_opened(side=side),
    "ran out": lambda side: Match.objects.update(deadline=timezone.now()),
    "left": lambda side: leave_match(side=side),
    "partner left": lambda side: leave_match(side=match_for(side.partner, side.match.public_id)),
    "partner erased": lambda side: side.partner.delete(),
    "offer taken back": lambda side: withdraw_contact(side=match_for(side.partner, side.match.public_id)),
    "paused by an admin": lambda side: Member.objects.update(paused_by_admin=True),
    "resumed": lambda side: resume(member=side.member),
    "decided": lambda side: Report.objects.update(decided_at=timezone.now()),
    "no longer staff": lambda side: Member.objects.update(is_staff=False),
    "deleted": lambda side: Decision.objects.all().delete(),
}


@pytest.mark.parametrize(
    ("kind", "change", "comes"),
    [
        (Kind.MATCH, "answered", False),
        (Kind.MATCH, "ran out", False),
        (Kind.MATCH, "left", False),
        (Kind.MATCH, "opened", True),
        (Kind.MATCH, "partner left", True),  # which is a secret
        (Kind.REMINDER, "opened", False),
        (Kind.REMINDER, "answered", False),
        (Kind.REMINDER, "partner left", True),
        (Kind.MUTUAL, "partner left", False),
        (Kind.MESSAGES, "partner erased", False),
        (Kind.SWAP, "offer taken back", False),
        (Kind.SWAP, "partner left", False),
        (Kind.ENDED, "left", False),
        (Kind.PAUSED, "resumed", False),
        (Kind.PAUSED, "paused by an admin", False),
        (Kind.REPORT, "decided", False),
        (Kind.REPORT, "no longer staff", False),
        (Kind.MODERATION, "deleted", False),
    ],
)
def test_a_waiting_notice_comes_only_if_it_is_still_true(
    later, mailoutbox, member, partner, match, kind, change, comes
):
    queue(kind, member, partner, match)
    MEANWHILE[change](match_for(member, match.public_id))
    later()
    assert len(mailoutbox) == comes
    assert Notice.objects.get().state == (Notice.State.SENT if comes else Notice.State.SKIPPED)


@pytest.mark.parametrize("kind", [Kind.MATCH, Kind.REMINDER])
@pytest.mark.parametrize(
    ("zone", "deadline"),
    [("America/New_York", "Thursday 2 July, 22:30 EDT"), ("", "Friday 3 July, 02:30 UTC")],
)
def test_the_match_mail_and_the_reminder_give_the_deadline_in_the_members_time_zone(
    later, mailoutbox, member, partner, match, kind, zone, deadline
):
    Member.objects.filter(pk=member.pk).update(time_zone=zone)
    Match.objects.update(deadline=datetime(2099, 7, 3, 2, 30, tzinfo=UTC))
    queue(kind, member, partner, match)
    later()
    for body in [mailoutbox[0].body, mailoutbox[0].alternatives[0].content]:
        assert f"Answer by {deadline}." in body


def test_a_mail_comes_for_the_first_message_after_mail_is_turned_back_on(
    later, mailoutbox, member, partner, mutual_match
):
    Notice.objects.all().delete()
    for is_on, mails in [(False, 0), (True, 1), (True, 1)]:
        set_preferences(member=member, changes={Kind.MESSAGES: {"mail": is_on}})
        send_message(side=match_for(partner, mutual_match.public_id), text="Hello")
        notify_of_unread()
        later()
        assert len(mailoutbox) == mails


def test_a_mail_that_a_full_mailbox_never_took_does_not_silence_the_chat(
    later, mailoutbox, member, partner, match
):
    queue(Kind.MESSAGES, member, partner, match)
    Notice.objects.update(state=Notice.State.FAILED, refusals=13)
    send_message(side=match_for(partner, match.public_id), text="Hello")
    notify_of_unread()
    later()
    assert len(mailoutbox) == 1


def test_reading_withdraws_the_notice_and_lets_the_next_message_start_another(
    later, mailoutbox, member, partner, match
):
    queue(Kind.MESSAGES, member, partner, match)
    mark_read(side=match_for(member, match.public_id), number=1)
    later()
    assert mailoutbox == []
    send_message(side=match_for(partner, match.public_id), text="Hello")
    notify_of_unread()
    later()
    assert len(mailoutbox) == 1


@pytest.mark.parametrize("they", ["said no", "were silent", "left", "were erased"])
def test_a_yes_hears_of_the_end_at_the_deadline_whatever_the_other_did(
    later, mailoutbox, member, partner, match, they
):
    answer_match(side=match_for(member, match.public_id), answer=Answer.YES)
    theirs = match_for(partner, match.public_id)
    {
        "said no": lambda: answer_match(side=theirs, answer=Answer.NO),
        "were silent": lambda: None,
        "left": lambda: leave_match(side=theirs),
        "were erased": partner.delete,
    }[they]()
    settle_rounds()
    assert not Notice.objects.exists()
    run_out()
    later()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [([member.email], "A match has ended")]


def test_a_chat_does_not_run_out(mutual_match):
    run_out()
    assert not Notice.objects.filter(kind=Kind.ENDED).exists()


def test_the_pause_mails_page_has_resume_even_with_a_chat_unread(
    later, mailoutbox, pages, member, partner, mutual_match
):
    send_message(side=match_for(partner, mutual_match.public_id), text="Hello")
    notify_of_unread()
    _, page = queue(Kind.PAUSED, member, partner, mutual_match)
    later()
    assert page in mailoutbox[0].body
    assert f'action="{reverse("resume")}"' in pages(member).get(page).text


def test_each_step_of_a_swap_tells_the_other_member_once(later, mailoutbox, member, partner, mutual_match):
    Notice.objects.all().delete()
    for who, contact in [(member, "@wren"), (member, "@wrne"), (partner, "@rowan"), (member, "@wren")]:
        offer_contact(side=match_for(who, mutual_match.public_id), contact=contact)
        later()
    assert [(*mail.to, mail.subject) for mail in mailoutbox] == [
        (partner.email, "An offer to swap contact details"),
        (member.email, "You’ve swapped contact details"),
        (partner.email, "Contact details were corrected"),
    ]

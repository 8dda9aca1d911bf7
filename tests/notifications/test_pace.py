"""Quotas, and how codes get through, against a real SMTP server."""

import asyncio
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.db.models import F
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from members.login.security_mail import tell_owner
from members.models import Member
from mkq.hosting.doctor import examine_outbox
from mkq.hosting.mail_providers import DAY, HOUR, MINUTE, quota, usual_connections, usual_quota
from mkq.hosting.variables import email_url, mail_settings
from notifications import pace
from notifications.models import Handover, Notice
from notifications.outbox import notify
from notifications.tasks import deliver_notices
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db


def tell_a_crowd(size):
    crowd = Member.objects.bulk_create(
        Member(email=f"m{number}@example.edu", paused=Member.Pause.SILENT) for number in range(size)
    )
    notify(member_ids=[member.pk for member in crowd], kind=Notice.Kind.PAUSED, key="1")


def send_codes(count):
    send_mail("Your code", "ABCD", None, [f"new{number}@example.edu" for number in range(count)])


def test_a_round_leaves_a_fifth_of_the_quota_to_codes_and_goes_on_next_day(smtp, settings, later, caplog):
    settings.MAIL_QUOTA = {DAY: 10}
    tell_a_crowd(12)
    later()
    assert len(smtp.mails) == 8
    assert examine_outbox().found == "Mail other than codes is waiting for the quota."
    Notice.objects.filter(state="sent").delete()  # as reading a chat does
    send_codes(3)
    later()
    assert len(smtp.mails) == 10
    assert "Codes are waiting" in caplog.text
    Handover.objects.update(at=F("at") - DAY)
    later()
    assert len(set(smtp.recipients)) == len(smtp.mails) == 15


def test_a_mail_that_does_not_go_spends_no_quota(smtp, settings, later):
    settings.MAIL_QUOTA = {DAY: 10}
    smtp.replies["m0@example.edu"] = "550 5.1.1 No such user"
    tell_a_crowd(3)
    Member.objects.filter(email="m1@example.edu").update(paused="")
    later()
    assert Handover.objects.count() == len(smtp.mails) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "550 5.4.5 Daily user sending limit exceeded",
        "450 4.2.1 Peak SMTP relay limit exceeded for customer",
        "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
        "432 4.3.2 Concurrent connections limit exceeded",
        "454 Throttling failure: Maximum sending rate exceeded",
    ],
)
def test_a_quota_reply_rests_the_round_but_not_codes_and_burns_no_mail(smtp, later, caplog, reply):
    smtp.replies = {f"m{number}@example.edu": reply for number in range(5)}
    tell_a_crowd(5)
    later()
    send_codes(1)
    deliver_notices()
    assert smtp.recipients == ["new0@example.edu"]
    assert Notice.objects.filter(error__startswith="Over quota").count() == 1
    assert not Notice.objects.filter(refusals__gt=0).exists()
    assert f"SMTP {reply[:3]}" in caplog.text
    assert "quota is spent" in caplog.text
    assert "example.edu" not in caplog.text
    smtp.replies.clear()
    later()
    assert len(smtp.mails) == 6


@pytest.mark.parametrize("reply", ["552 5.2.2 Over quota", "450 4.2.1 Receiving rate limit", "451 Later"])
def test_one_mailboxs_trouble_is_not_taken_for_our_quota(smtp, later, reply):
    smtp.replies["throttle@example.edu"] = reply
    send_mail("Your code", "ABCD", None, ["throttle@example.edu"])
    later()
    assert Notice.objects.get().refusals == 1


@pytest.mark.parametrize(("allowed", "taken", "at_once"), [(4, 99, 3), (10, 2, 2)])
def test_codes_go_side_by_side_as_far_as_the_setting_and_the_server_allow(
    smtp, settings, later, allowed, taken, at_once
):
    settings.MAIL_CONNECTIONS, smtp.seconds, smtp.most_at_once = allowed, 0.2, taken
    send_codes(9)
    later()
    later()
    assert len(set(smtp.recipients)) == len(smtp.mails) == 9
    assert smtp.busiest == at_once


def test_a_dead_code_is_not_sent_but_word_of_a_changed_password_is(smtp, later, client, member, monkeypatch):
    client.post(reverse("account_signup"), {"email": "new@example.edu", "password1": PASSWORD})
    client.post(reverse("account_reset_password"), {"email": member.email})
    tell_owner(member, "password_changed")
    then = timezone.now() + timedelta(minutes=16)
    monkeypatch.setattr(timezone, "now", lambda: then)
    later()
    assert [mail["Subject"] for mail in smtp.mails] == ["Your password was changed"]
    assert Notice.objects.filter(error="Expired unsent", text="").count() == 2


def test_a_slow_answer_to_a_mail_is_waited_for(smtp, settings, later):
    settings.EMAIL_TIMEOUT, smtp.seconds = 1, 1.3
    send_codes(1)
    later()
    assert (Notice.objects.get().state, len(smtp.mails)) == ("sent", 1)


def test_a_server_that_keeps_a_mail_and_never_answers_gets_two_copies_at_most(smtp, settings, later):
    keep = smtp.handle_DATA

    async def keep_in_silence(server, session, envelope):
        await keep(server, session, envelope)
        await asyncio.sleep(60)

    settings.MAIL_PATIENCE, smtp.handle_DATA = 0.3, keep_in_silence
    tell_a_crowd(1)
    for _ in range(4):
        later()
        notify(member_ids=Member.objects.values_list("pk", flat=True), kind=Notice.Kind.PAUSED, key="1")
    assert len(smtp.mails) == 2
    assert Notice.objects.get().error == "No answer to the mail"


@pytest.mark.parametrize(
    ("limits", "mails", "takes"),
    [
        ({}, 600, 10 * MINUTE),
        ({DAY: 500}, 400, timedelta(seconds=400)),
        ({DAY: 500}, 1_000, 2 * DAY),
        ({MINUTE: 30, DAY: 10_000}, 2_400, 99 * MINUTE),
    ],
)
def test_a_rounds_mail_takes_as_long_as_its_tightest_limit(settings, limits, mails, takes):
    settings.MAIL_QUOTA = limits
    assert pace.time_to_send(mails) == takes


def test_the_estimate_counts_what_has_gone_and_what_is_waiting(settings):
    settings.MAIL_QUOTA = {DAY: 10}
    Handover.objects.bulk_create(Handover() for _ in range(4))
    send_codes(2)
    assert pace.time_to_send(2) < MINUTE
    assert "Up to 3 mails will go out, in about 1\xa0day." in pace.describe_mailing(3)


@given(st.integers(1, 10**6), st.sampled_from(["{}/day", "{:,} a day", "{} per Day", " {} / d "]))
def test_a_quota_is_read_as_people_write_it(most, form):
    assert quota(f"30/min, {form.format(most)}") == {MINUTE: 30, DAY: most}
    assert quota(f"{form.format(most).strip()} and 90 an hour") == {HOUR: 90, DAY: most}


@pytest.mark.parametrize("typed", ["500", "0/day", "-5/day", "1.5/hour", "5/week", "lots"])
def test_an_unclear_quota_is_refused(typed):
    with pytest.raises(ValidationError, match="should look like"):
        quota(typed)


@pytest.mark.parametrize(
    ("server", "limits", "connections"),
    [
        ("ada@gmail.com:x@smtp.gmail.com", {DAY: 500}, 10),
        ("ada@example.edu:x@SMTP.gmail.com:465", {DAY: 2_000}, 10),
        ("ada@example.edu:x@smtp.office365.com", {MINUTE: 30, DAY: 10_000}, 3),
        ("mail.example.edu", {}, 10),
    ],
)
def test_well_known_servers_have_their_limits(server, limits, connections):
    mail = mail_settings(email_url(server))
    assert (usual_quota(mail), usual_connections(mail)) == (limits, connections)

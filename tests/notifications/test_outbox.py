"""Delivery, against a real SMTP server."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.mail import send_mail
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from chat.messages import send_message
from chat.unread import notify_of_unread
from matching.matches.fetching import match_for
from members.models import Member
from notifications import delivery
from notifications.models import Notice
from notifications.outbox import notify
from notifications.personal_data import erase_data, export_data
from notifications.printed import recent
from notifications.tasks import clear_old_notices, deliver_notices
from safety.moderation import decide
from tests.factories import make_match, make_staff

Kind, State = Notice.Kind, Notice.State


def tell(*members, kind=Kind.PAUSED):
    Member.objects.update(paused=Member.Pause.SILENT)  # which makes the news true
    notify(member_ids=[member.pk for member in members], kind=kind, key="1")


def crowd(size):
    return Member.objects.bulk_create(Member(email=f"m{number}@example.edu") for number in range(size))


def test_a_notice_comes_once_however_often_it_is_queued(smtp, commit, member):
    for _ in range(2):
        with commit():
            tell(member)
    assert smtp.recipients == [member.email]


def test_nothing_is_lost_however_long_the_mail_server_is_down(smtp, commit, later, member, partner):
    smtp.stop()
    with commit():
        tell(member, partner)
        send_mail("Your code", "ABCD", None, ["new@example.edu"])
    for _ in range(2 * delivery.MOST_REFUSALS):
        later()
    assert set(Notice.objects.values_list("state", flat=True)) == {State.WAITING}
    assert Notice.objects.filter(error="ConnectionRefusedError").exists()
    smtp.start()
    later()
    assert sorted(smtp.recipients) == ["new@example.edu", partner.email, member.email]
    assert not Notice.objects.exclude(state=State.SENT, error="").exists()


def test_an_address_that_does_not_exist_is_given_up_and_holds_up_nobody(smtp, commit, member, partner):
    smtp.replies[member.email] = "550 5.1.1 No such user"
    with commit():
        tell(member, partner)
    assert smtp.recipients == [partner.email]
    assert member.notices.values_list("state", "error").get() == (State.FAILED, "SMTP 550 5.1.1")


@pytest.mark.parametrize("reply", ["451 4.7.1 Greylisted", "550 Relay not permitted"])
def test_a_refused_mail_is_tried_again_at_doubling_intervals(smtp, later, member, reply):
    smtp.replies[member.email] = reply
    tell(member)
    for seconds in [30, 60, 120]:
        later()
        deliver_notices()
        assert (member.notices.get().due_at - timezone.now()).total_seconds() == pytest.approx(
            seconds, abs=14
        )
    smtp.replies.clear()
    later()
    assert smtp.recipients == [member.email]


def test_a_mail_that_is_always_refused_is_given_up_in_the_end(smtp, later, member):
    smtp.replies[member.email] = "452 4.2.2 Mailbox full"
    tell(member)
    for _ in range(delivery.MOST_REFUSALS):
        later()
    assert member.notices.get().state == State.FAILED


def test_a_mail_that_cannot_be_written_holds_up_no_other(smtp, db, later):
    send_mail("Two\nlines", "text", None, ["first@example.edu"])
    send_mail("One line", "text", None, ["second@example.edu"])
    later()
    assert smtp.recipients == ["second@example.edu"]


def test_a_round_goes_over_one_connection(smtp, db, commit, monkeypatch):
    monkeypatch.setattr(delivery, "TURN", timedelta(minutes=1))
    with commit():
        tell(*crowd(12))
    assert (len(smtp.mails), len(set(smtp.peers))) == (12, 1)


def test_a_server_that_limits_each_connection_is_dialled_again_at_once(smtp, db, commit, later):
    smtp.per_connection = 4
    with commit():
        tell(*crowd(9))
    assert len(smtp.mails) == 8
    later()
    assert len(set(smtp.recipients)) == len(smtp.mails) == 9


def test_a_code_and_a_mutual_yes_do_not_wait_for_a_round(smtp, commit, member):
    tell(*crowd(50))
    tell(member, kind=Kind.MUTUAL)
    with commit():
        send_mail("Your code", "ABCD", None, ["new@example.edu"])
    assert smtp.recipients == ["new@example.edu"]
    assert delivery.claim(lane="mail").kind == Kind.MUTUAL


def test_workers_side_by_side_send_each_notice_once(smtp, transactional_db):
    members = crowd(40)
    Member.objects.update(paused=Member.Pause.SILENT)
    Notice.objects.bulk_create(Notice(member=member, kind=Kind.PAUSED) for member in members)

    def work(_):
        while delivery.due("mail").exists():
            delivery.deliver(lane="mail")
        connection.close()

    with ThreadPoolExecutor(4) as workers:
        list(workers.map(work, range(4)))
    assert sorted(smtp.recipients) == sorted(member.email for member in members)


def test_a_dead_workers_notice_is_sent_when_its_lease_is_up(smtp, later, member):
    tell(member)
    delivery.claim(lane="mail")
    deliver_notices()
    assert smtp.mails == []
    later()
    assert smtp.recipients == [member.email]


def test_unread_messages_wait_ten_minutes_and_come_as_one_mail(smtp, later, member, partner, outsider):
    one, other = (
        match_for(each, make_match(member, each, mutual=True).public_id) for each in (partner, outsider)
    )
    Notice.objects.all().delete()
    for side in (one, one, other):
        send_message(side=side, text="Hello")
    notify_of_unread()
    deliver_notices()
    assert smtp.mails == []
    assert round((member.notices.first().due_at - timezone.now()) / timedelta(minutes=1)) == 10
    later()
    for side in (one, other):
        send_message(side=side, text="Hello")
    notify_of_unread()
    later()
    assert len(smtp.mails) == 1


def test_a_banned_member_hears_only_from_the_moderators(smtp, later, member):
    tell(member)
    decide(moderator=make_staff(), address_hash=member.address_hash, action="ban")
    later()
    [mail] = smtp.mails
    assert mail["Subject"] == "A message from the moderators"
    assert "List-Unsubscribe" not in mail


def test_the_sites_name_stays_text(smtp, later, member, settings):
    settings.SITE_NAME = "Tom & <b>Jo</b>"
    tell(member)
    later()
    assert "Tom & <b>Jo</b>" in smtp.mails[0].get_body(["plain"]).get_content()
    assert "<b>" not in smtp.mails[0].get_body(["html"]).get_content()


def test_a_large_round_is_queued_in_a_few_queries(db, django_assert_max_num_queries):
    members = crowd(1_000)
    with django_assert_max_num_queries(20):  # SQLite takes a few dozen rows to a statement
        notify(member_ids=[member.pk for member in members], kind=Kind.MATCH, key="1")
    assert delivery.due("mail").count() == 1_000


def test_generated_members_get_nothing(member):
    Member.objects.update(is_demo=True)
    tell(member)
    assert not Notice.objects.exists()


def test_without_a_mail_server_the_text_is_printed_and_only_the_demo_keeps_it(db, settings, later, capsys):
    settings.MAIL_TRANSPORT = "notifications.printed.PrintedMail"
    recent.clear()
    for settings.DEMO, code in [(False, "ABCD"), (True, "WXYZ")]:
        send_mail("Your code", code, None, ["new@example.edu"], html_message="<p>markup</p>")
        later()
    printed = capsys.readouterr().out
    assert "ABCD" in printed
    assert "markup" not in printed
    assert [mail.body for mail in recent] == ["WXYZ"]
    assert [notice.state for notice in Notice.objects.all()] == [State.PRINTED] * 2


def test_codes_and_addresses_are_wiped_once_sent_or_stale_and_records_go_after_a_month(smtp, later, member):
    send_mail("Your code", "ABCD", None, ["sent@example.edu"], html_message="ABCD")
    later()
    send_mail("Your code", "ABCD", None, ["stale@example.edu"])
    tell(member)
    Notice.objects.update(created_at=timezone.now() - timedelta(days=3))
    clear_old_notices()
    assert set(Notice.objects.values_list(*delivery.WIPED)) == {("", "", "", "")}
    assert Notice.objects.count() == 3
    Notice.objects.update(created_at=timezone.now() - timedelta(days=31))
    clear_old_notices()
    assert Notice.objects.get().member == member


def test_export_lists_a_members_notices_and_erasure_reaches_their_account_mail(member, partner):
    tell(member)
    send_mail("Your code", "ABCD", None, [member.email, partner.email])
    assert [notice["kind"] for notice in export_data(member)["notifications"]["notices"]] == ["paused"]
    erase_data(member=member)
    member.delete()
    assert Notice.objects.get().address == partner.email


def test_operators_see_failures_but_no_address_or_text(smtp, later, pages, member):
    smtp.replies[member.email] = "451 4.3.0 Not now"
    send_mail("Your code", "SECRET-CODE", None, [member.email])
    later()
    operator, listing = pages(make_staff("Operator")), reverse("admin:notifications_notice_changelist")
    for url in [f"{listing}?trouble=yes", f"{listing}{Notice.objects.get().pk}/change/"]:
        page = operator.get(url).text
        assert "SMTP 451 4.3.0" in page
        assert member.email not in page
        assert "SECRET-CODE" not in page
    assert operator.get(listing, {"state__exact": "waiting"}).status_code == 200
    assert operator.get(listing, {"text__contains": "SECRET"}).status_code == 400
    assert pages(make_staff("Moderator")).get(listing).status_code == 403

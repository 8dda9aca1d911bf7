import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from common.spreadsheets import csv_response
from members.models import Member
from mkq.launch.figures import rounded
from mkq.launch.models import Announcement
from mkq.launch.nudge import nudge_newcomers
from notifications.delivery import RECORD_KEPT
from notifications.models import Notice
from notifications.tasks import deliver_notices
from safety.withdrawal import withdraw_consent
from tests.factories import make_community, make_member, make_staff, organise
from tests.matching.rated import give_ratings, make_crowd


def rows_of(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))


@pytest.fixture
def newcomers(community):
    """One who stopped at each step, in order."""
    bare = {"contour": False, "birth_date": None}
    members = [
        make_member(community, consent=False, **bare),
        make_member(community, consent=False, **bare),
        make_member(community, **bare),
        make_member(community, contour=False),
        make_member(community),
        make_member(community),
    ]
    Member.objects.filter(pk=members[0].pk).update(confirmed_at=None)
    give_ratings(members[-1:])
    return members


def test_the_count_is_rounded_down():
    assert [rounded(n) for n in (0, 49, 50, 149, 999, 1_099, 25_999)] == [0, 0, 50, 100, 950, 1_000, 25_000]


@pytest.mark.parametrize(
    ("hours_ago", "shows_count", "shown"), [(2, True, True), (0, True, False), (2, False, False)]
)
def test_the_landing_page_counts_those_of_past_hours(community, client, hours_ago, shows_count, shown):
    organise(shows_count=shows_count)
    make_crowd(community, 53)
    Member.objects.update(confirmed_at=timezone.now() - timedelta(hours=hours_ago))
    assert ("At least 50 people" in client.get("/").text) == shown


def test_the_funnel_says_where_people_stop_by_day(newcomers, pages):
    today, admin = timezone.localdate(), pages(make_staff())
    Member.objects.filter(pk=newcomers[-1].pk).update(joined_at=timezone.now() - timedelta(days=1))
    assert rows_of(admin.get(reverse("admin:matching_round_joining_csv"))) == [
        ["day", "signed_up", "confirmed", "consented", "profile", "contour", "ready"],
        [str(today), *"543210"],
        [str(today - timedelta(days=1)), *"111111"],
    ]
    assert admin.get(reverse("admin:matching_round_dashboard")).context["joining"].stopped == [
        1,
        1,
        1,
        1,
        1,
        0,
    ]


def test_an_operator_cannot_learn_from_the_funnel_whether_an_address_was_free(member, pages, client):
    operator, url = pages(make_staff("Operator")), reverse("admin:matching_round_joining_csv")
    before = rows_of(operator.get(url))
    client.post(reverse("account_signup"), {"email": "new@example.edu", "password1": "a long sheet of paper"})
    assert Member.objects.filter(email="new@example.edu").exists()
    assert rows_of(operator.get(url)) == before


def test_text_stays_text_in_a_spreadsheet():
    rows = rows_of(csv_response("x", [["=1+1", "\t@a", "a;-2", "Köln, Bonn", 3]]))
    assert rows == [["'=1+1", "'@a", "a;'-2", "Köln, Bonn", "3"]]


def test_an_announcement_is_previewed_tested_and_sent_once(member, partner, pages, client, mailoutbox):
    make_member(make_community())
    operator = make_staff("Operator")
    admin = pages(operator)
    typed = {"pool": member.community.pool_id, "subject": "On\nSunday", "text": "Hi <b>all</b>\r\nSoon"}
    preview = admin.post(reverse("admin:launch_announcement_add"), typed).url
    send = {"everybody": "", "version": admin.get(preview).context["version"]}

    def sent_after(fields):
        mailoutbox.clear()
        admin.post(preview, fields)
        deliver_notices()
        return sorted(mail.to[0] for mail in mailoutbox)

    assert sent_after({}) == [operator.email]
    assert sent_after(send | {"version": "an earlier one"}) == []
    assert sent_after(send) == [partner.email, member.email]
    mail = mailoutbox[0]
    assert mail.subject == "On Sunday"
    assert "Hi <b>all</b>\nSoon" in mail.body
    assert "Hi &lt;b&gt;all&lt;/b&gt;<br>Soon" in mail.alternatives[0].content
    assert sent_after(send) == []

    client.post(mail.extra_headers["List-Unsubscribe"].strip("<>"))
    preview = admin.post(reverse("admin:launch_announcement_add"), typed).url
    assert sent_after(send) == list({partner.email, member.email} - set(mail.to))
    first = Announcement.objects.earliest("pk")
    assert admin.post(reverse("admin:launch_announcement_change", args=[first.pk]), typed).status_code == 403


def test_those_who_stopped_half_way_get_one_nudge(newcomers, community, mailoutbox):
    withdraw_consent(member=make_member(community))
    make_member(community, paused="chosen")
    Member.objects.update(last_seen_on=timezone.localdate() - timedelta(days=2))
    make_member(community)  # who is here today

    def nudged():
        mailoutbox.clear()
        nudge_newcomers()
        deliver_notices()
        return {mail.to[0] for mail in mailoutbox if "List-Unsubscribe" in mail.extra_headers}

    assert nudged() == set()
    organise(nudges=True)
    assert nudged() == {member.email for member in newcomers[1:-1]}
    assert nudged() == set()
    Notice.objects.all().delete()  # as the outbox forgets them
    Member.objects.exclude(confirmed_at=None).update(confirmed_at=timezone.now() - RECORD_KEPT)
    assert nudged() == set()

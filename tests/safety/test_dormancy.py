"""Dormant accounts are warned, and then erased."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from members.models import Member
from members.models.member import utc_today
from notifications.models import Notice
from safety.tasks import sweep_dormant_accounts
from tests.factories import make_staff, organise


@pytest.fixture
def wait(commit):
    """Ages every stored time by some days, and sweeps twice, as the hours after that would."""

    def days_pass(days):
        back = timedelta(days=days)
        for member in Member.objects.all():
            Member.objects.filter(pk=member.pk).update(last_seen_on=member.last_seen_on - back)
        Member.objects.update(warned_at=F("warned_at") - back, last_login=F("last_login") - back)
        for notice in Notice.objects.all():
            Notice.objects.filter(pk=notice.pk).update(created_at=notice.created_at - back, key=notice.pk)
        for _ in range(2):
            with commit():
                sweep_dormant_accounts()

    return days_pass


def test_an_account_is_warned_once_and_erased_after_a_year(member, wait, mailoutbox):
    wait(335)
    assert mailoutbox == []
    wait(1)
    wait(29)
    assert [mail.subject for mail in mailoutbox] == ["Your account will be erased in 30 days"]
    assert Member.objects.exists()
    wait(1)
    assert not Member.objects.exists()


@pytest.mark.parametrize(("by", "route"), [("pages", "you"), ("api", "api:me")])
def test_a_visit_on_an_old_login_keeps_the_account(request, member, wait, by, route):
    client = request.getfixturevalue(by)(member)
    wait(340)
    assert Member.objects.get().warned_at
    client.get(reverse(route))
    assert Member.objects.values_list("last_seen_on", "warned_at").get() == (utc_today(), None)
    wait(31)
    assert Member.objects.get().warned_at is None


@pytest.mark.parametrize("state", ["printed", "failed", "waiting", "skipped"])
def test_nobody_is_erased_on_a_warning_that_never_left(member, wait, settings, state):
    settings.MAIL_TRANSPORT = "notifications.printed.PrintedMail"
    wait(400)
    Notice.objects.update(state=state, due_at=F("due_at") + timedelta(days=1))
    for days in [1, 30, 31]:
        wait(days)
        assert Member.objects.get().warned_at is None


def test_a_warning_from_before_a_long_outage_is_given_again(member, wait, mailoutbox):
    wait(340)
    wait(60)
    assert Member.objects.exists()
    assert len(mailoutbox) == 2


@pytest.mark.parametrize("days", [None, 730])
def test_a_longer_period_voids_a_warning(member, wait, days):
    wait(340)
    organise(dormant_after_days=days)
    wait(31)
    assert Member.objects.get().warned_at is None


def test_the_last_admin_is_neither_warned_nor_erased(db, wait, mailoutbox):
    first, second = make_staff(), make_staff()
    for days in [340, 31, 400, 31]:
        wait(days)
    assert Member.objects.get() == first
    assert [mail.to for mail in mailoutbox] == [[second.email]]

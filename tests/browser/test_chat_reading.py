"""Where a chat opens, what counts as read, and which clock it shows."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from chat.models import Message, Seat
from harness.servers import wait_until
from members.models import Member
from tests.chat.sockets import make_couple

LONG = "A long story. " * 107


def write(match, sender, texts, **fields):
    first = match.messages.count() + 1
    Message.objects.bulk_create(
        Message(match=match, number=number, sender=sender, text=text, **fields)
        for number, text in enumerate(texts, first)
    )


def read_by(member):
    return Seat.objects.filter(side__member=member).values_list("read", flat=True).first() or 0


def reads_what_is_on_screen(page, member, *, first, newest):
    """The page stands at "New", and the marker at the last message whose end shows, until it scrolls on."""
    expect(page.locator(".first-new .text")).to_have_text("First")
    expect(page.locator(".first-new")).to_be_in_viewport(ratio=1)
    wait_until(lambda: page.title() and read_by(member) >= first, what="the read marker")
    below = page.locator("#messages li").evaluate_all(
        """all => all.filter(
            li => li.getBoundingClientRect().bottom > thread.getBoundingClientRect().bottom
        ).length"""
    )
    assert below > 0
    assert read_by(member) == newest - below
    expect(page.locator("#latest .count")).to_have_text(str(below))
    page.locator("#messages li").last.scroll_into_view_if_needed()
    wait_until(lambda: page.title() and read_by(member) == newest, what="the rest to be read")


@pytest.mark.parametrize("rest", [[LONG, "Third"], ["More"] * 34, ["More"] * 99], ids=["3", "35", "100"])
def test_a_chat_opens_at_the_first_unread_message_and_reads_only_what_is_seen(site, visit, rest):
    wren, rowan, match = make_couple()
    write(match, wren, ["Mine"] * 5)
    write(match, rowan, ["First", *rest])
    page = visit(wren, f"/chats/{match.public_id}/")
    reads_what_is_on_screen(page, wren, first=6, newest=6 + len(rest))


def test_what_arrived_while_the_connection_was_away_is_not_read_unseen(site, visit):
    wren, rowan, match = make_couple()
    write(match, rowan, ["Hello"])
    page = visit(wren, f"/chats/{match.public_id}/")
    wait_until(lambda: page.title() and read_by(wren) == 1, what="the read marker")
    page.context.set_offline(True)
    expect(page.get_by_text("Connecting…")).to_be_visible()
    write(match, rowan, ["First"] + ["More"] * 34)
    page.context.set_offline(False)
    reads_what_is_on_screen(page, wren, first=2, newest=36)


@pytest.mark.parametrize("zone", ["Europe/London", "Pacific/Kiritimati", ""])
def test_the_inbox_and_the_chat_show_the_profiles_time_on_a_phone_elsewhere(site, visit, zone):
    wren, rowan, match = make_couple()
    Member.objects.filter(pk=wren.pk).update(time_zone=zone)
    there = ZoneInfo(zone) if zone else UTC
    midnight = datetime.combine(timezone.localdate(timezone=there), time(), there)
    for minutes in (-1, 0):
        write(match, rowan, ["Hello"], sent_at=midnight + timedelta(minutes=minutes))
    page = visit(wren, "/chats/", timezone_id="America/New_York")
    expect(page.locator(".chats time")).to_have_text("00:00")
    page.get_by_role("link", name="Rowan").click()
    expect(page.locator("#messages time")).to_have_text(["23:59", "00:00"])
    headings = page.locator("#messages li").evaluate_all("all => all.map(li => li.dataset.heading)")
    assert headings == ["Yesterday · New", "Today"]

from datetime import timedelta

import pytest
from django.core import mail
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from chat.messages import send_message
from chat.models import Message
from chat.swaps import offer_contact
from matching.matches.fetching import match_for
from matching.models.matches import Match
from members.blocks import blocked_between
from members.models import Ban
from organiser.site import site_settings
from safety import blocks, retention
from safety.erasure import erase_own_account
from safety.models import Decision, Departure, Report
from safety.moderation import decide
from safety.tasks import clear_old_evidence
from tests.factories import PASSWORD, make_match, make_member, make_staff

WAYS_OUT = {
    "unmatched": lambda side: blocks.unmatch(side=side),
    "blocked": lambda side: blocks.block(side=side),
    "erased their account": lambda side: erase_own_account(member=side.member, password=PASSWORD),
}


def stages(match, *members):
    return [match_for(member, match.public_id).stage for member in members]


def send_report(app, match, **fields):
    return app.post(reverse("api:report", args=[match.public_id]), {"reason": "harassment"} | fields)


def test_a_report_is_mailed_once_to_moderators_but_not_to_the_one_that_it_names(
    api, member, partner, moderator, quarrel, commit
):
    make_staff("Operator")
    partner.is_staff = True
    partner.save()
    partner.groups.set(moderator.groups.all())
    with commit():
        for _ in range(2):
            send_report(api(member), quarrel, note="It got worse.")
    (told,) = [sent for sent in mail.outbox if "report" in sent.subject]
    assert told.to == [moderator.email]
    assert reverse("admin:safety_report_changelist") in told.body
    assert "worse" not in told.body


@pytest.mark.parametrize("action", ["unmatch", "block", "report"])
def test_a_page_asks_first_and_then_ends_the_chat_for_both(pages, member, partner, quarrel, action):
    url = reverse(action, args=[quarrel.public_id])
    assert url in pages(member).get(reverse("chat", args=[quarrel.public_id])).text
    assert pages(member).get(url).status_code == 200
    assert stages(quarrel, member, partner) == ["mutual", "mutual"]

    assert pages(member).post(url, {"reason": "threat", "block": "on"}).status_code == 302
    assert stages(quarrel, member, partner) == ["over", "over"]
    assert blocked_between(member, partner) == (action != "unmatch")
    assert Report.objects.exists() == (action == "report")


def test_a_block_ends_chats_with_the_same_mailbox_and_no_others(member, partner, outsider, mutual_match):
    alias = make_match(member, make_member(member.community, email="rowan+1@example.edu"), mutual=True)
    other = make_match(member, outsider, mutual=True)
    blocks.block(side=match_for(member, mutual_match.public_id))
    assert stages(alias, member) + stages(other, member) == ["over", "mutual"]


def test_a_block_outlasts_erasing_and_joining_again(member, partner, match):
    blocks.block(side=match_for(member, match.public_id))
    erase_own_account(member=partner, password=PASSWORD)
    assert blocked_between(member, make_member(member.community, email="Rowan+new@example.edu"))


@pytest.mark.parametrize("way_out", WAYS_OUT)
def test_a_report_works_after_the_other_side_has(way_out, api, member, partner, quarrel):
    WAYS_OUT[way_out](match_for(partner, quarrel.public_id))
    assert send_report(api(member), quarrel).status_code == 201

    report = Report.objects.get()
    conversation = [(message["mine"], message["text"]) for message in report.evidence["messages"]]
    assert conversation == [(True, "Hello"), (False, "<b>Something vile</b>")]
    assert report.address_hash == partner.address_hash


def test_a_report_can_leave_the_chat_open_and_sending_it_again_adds_what_is_new(
    api, member, partner, quarrel
):
    send_report(api(member), quarrel, block=False)
    send_message(side=match_for(partner, quarrel.public_id), text="Worse")
    send_report(api(member), quarrel, block=False)
    assert Report.objects.get().evidence["messages"][-1]["text"] == "Worse"


def test_swapped_contact_details_are_evidence_and_offered_ones_are_not(api, member, partner, quarrel):
    offer_contact(side=match_for(partner, quarrel.public_id), contact="A slur")
    send_report(api(member), quarrel, block=False)
    offer_contact(side=match_for(member, quarrel.public_id), contact="555")
    send_report(api(member), quarrel, note="And this.")
    assert [report.evidence["contact"] for report in Report.objects.order_by("pk")] == [None, "A slur"]


def test_a_report_before_two_yeses_does_not_tell_the_reporter_who_it_was(api, pages, member, partner, match):
    seen = [
        send_report(api(member), match),
        api(member).get(reverse("api:reports")),
        api(member).get(reverse("api:export")),
        pages(member).get(reverse("past-matches")),
    ]
    assert all("harassment" in response.text.lower() for response in seen)
    assert not any("rowan" in response.text.lower() for response in seen)


def test_too_many_reports_are_refused_and_blocking_still_works(api, member, partner, match):
    app = api(member)
    assert 429 in (send_report(app, match, note=str(n), block=False).status_code for n in range(21))
    assert app.post(reverse("api:block", args=[match.public_id])).status_code == 204


def pass_time(time):
    Match.objects.update(ended_at=F("ended_at") - time)
    for model in (Departure, Report, Decision):
        model.objects.update(created_at=F("created_at") - time)
    clear_old_evidence()


def test_each_kind_of_evidence_is_kept_for_its_stated_time(api, member, partner, quarrel, report, moderator):
    decide(moderator=moderator, address_hash=report.address_hash, action="warn", message="Stop.")
    erase_own_account(member=partner, password=PASSWORD)
    kept = {
        Message: retention.ENDED_CHAT,
        Departure: retention.DEPARTURE,
        Report: retention.REPORT,
        Decision: retention.DECISION,
    }
    hour, passed = timedelta(hours=1), timedelta()
    for age in sorted({time + margin for time in kept.values() for margin in (-hour, hour)}):
        pass_time(age - passed)
        passed = age
        assert {model for model in kept if model.objects.exists()} == {m for m in kept if age < kept[m]}
    assert send_report(api(member), quarrel).json()["errors"][0]["code"] == "gone"


def test_a_running_chat_and_a_standing_ban_are_never_cleared(quarrel, outsider, moderator):
    decide(moderator=moderator, address_hash=outsider.address_hash, action="ban")
    Ban.objects.create(address_hash="served", until=timezone.now())
    pass_time(2 * retention.DECISION)
    assert (Message.objects.count(), Decision.objects.count()) == (2, 1)
    assert Ban.objects.get().address_hash == outsider.address_hash


@pytest.mark.parametrize(
    ("name", "queries"),
    [("never-match", 4), ("past-matches", 6), ("decisions", 4), ("erase", 4), ("privacy", 3)],
)
def test_a_page_takes_few_queries(pages, member, outsider, report, django_assert_num_queries, name, queries):
    make_match(member, outsider, mutual=True)
    client = pages(member)
    site_settings()  # read once for many pages
    with django_assert_num_queries(queries):
        assert client.get(reverse(name)).status_code == 200

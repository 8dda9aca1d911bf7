import re

import pytest
from django.contrib.auth.models import Group, Permission
from django.urls import reverse

from chat.models import Message
from matching.matches.fetching import match_for
from members.models import Ban, Member
from safety.erasure import erase_own_account
from safety.models import Decision, Report
from safety.reports import report_match
from tests.factories import PASSWORD, mailed_code, make_staff

QUEUE = "admin:safety_report_changelist"


@pytest.fixture
def desk(pages, moderator):
    return pages(moderator)


def page_of(report):
    return reverse("admin:safety_report_change", args=[report.pk])


def decide_on(desk, report, action, **fields):
    typed = {"action": action, "days": 7, "decisions_seen": report.decisions.count()}
    return desk.post(page_of(report), typed | fields)


def decide_about(desk, address, action):
    typed = {"address_hash": address, "action": action, "days": 7}
    return desk.post(reverse("admin:safety_decision_add"), typed)


def standing(member):
    return Member.objects.get(email=member.email).in_good_standing


def test_a_moderator_reads_the_conversation_as_text_and_sees_no_address(desk, report):
    page = desk.get(page_of(report)).text
    assert "&lt;b&gt;Something vile&lt;/b&gt;" in page
    assert "It got worse." in page
    assert "@example.edu" not in page


def test_a_dismissal_leaves_the_queue_and_tells_the_reported_nothing(desk, api, partner, report, moderator):
    assert list(desk.get(reverse(QUEUE)).context["cl"].result_list) == [report]
    decide_on(desk, report, "dismiss", note="Banter.")
    assert not desk.get(reverse(QUEUE)).context["cl"].result_list
    assert list(desk.get(reverse(QUEUE), {"state": "decided", "q": partner.email}).context["cl"].result_list)
    assert Decision.objects.values_list("moderator", "note").get() == (moderator.email, "Banter.")
    assert api(partner).get(reverse("api:decisions")).json()["results"] == []
    assert not partner.notices.filter(kind="moderation")


def test_a_warning_needs_words_which_reach_the_member_without_the_staffs_note(
    desk, pages, partner, report, commit, mailoutbox
):
    assert "what the warning is for" in decide_on(desk, report, "warn").text
    assert Report.objects.get().decided_at is None
    with commit():
        decide_on(desk, report, "warn", message="Be civil.", note="Wren reported this.")
    assert any(reverse("decisions") in mail.body for mail in mailoutbox if mail.to == [partner.email])
    page = pages(partner).get(reverse("decisions")).text
    assert "Be civil." in page
    assert "Wren" not in page
    assert standing(partner)


def test_a_suspension_keeps_the_chats_and_can_be_lifted(desk, member, partner, quarrel, report):
    decide_on(desk, report, "suspend")
    assert not standing(partner)
    decide_about(desk, " Rowan@example.edu", "lift")
    assert standing(partner)
    assert match_for(member, quarrel.public_id).stage == "mutual"
    assert not Ban.objects.exists()


def test_a_ban_ends_the_chats_and_no_suspension_shortens_it(desk, member, partner, quarrel, report):
    decide_on(desk, report, "ban")
    assert match_for(member, quarrel.public_id).stage == "over"
    assert "lift the ban first" in decide_on(desk, report, "suspend").text
    assert Ban.objects.get().until is None


@pytest.mark.parametrize("erased", ["before", "after"])
def test_a_ban_outlasts_erasing_and_joining_again(erased, desk, client, partner, report, commit, mailoutbox):
    if erased == "after":
        decide_on(desk, report, "ban")
    erase_own_account(member=partner, password=PASSWORD)
    if erased == "before":
        assert "Something vile" in desk.get(page_of(report)).text
        decide_on(desk, report, "ban")

    with commit():
        client.post(reverse("account_signup"), {"email": "rowan+1@example.edu", "password1": PASSWORD})
    (mail,) = (mail for mail in mailoutbox if mail.to == ["rowan+1@example.edu"])
    landed = client.post(reverse("account_email_verification_sent"), {"code": mailed_code(mail)}, follow=True)
    assert landed.redirect_chain[-1][0] == reverse("restricted")


def test_a_report_outlasts_the_reporters_account(desk, member, report):
    erase_own_account(member=member, password=PASSWORD)
    assert list(desk.get(reverse(QUEUE)).context["cl"].result_list) == [report]
    assert "Something vile" in desk.get(page_of(report)).text


def test_of_two_moderators_at_once_the_second_is_told(desk, pages, partner, report):
    decide_on(desk, report, "dismiss")
    late = decide_on(pages(make_staff("Moderator")), report, "ban", decisions_seen=0)
    assert "decided meanwhile" in late.text
    assert standing(partner)


@pytest.mark.parametrize("party", ["member", "partner"])
def test_a_moderator_has_no_part_in_their_own_case(party, request, pages, desk, report, moderator):
    decide_on(desk, report, "dismiss")
    involved = request.getfixturevalue(party)
    Member.objects.filter(pk=involved.pk).update(is_staff=True)
    involved.groups.add(Group.objects.get(name="Moderator"))
    moderator.authenticator_set.update(user=involved)

    own = pages(involved)
    assert not own.get(reverse(QUEUE), {"state": "all"}).context["cl"].result_list
    assert not own.get(reverse("admin:safety_decision_changelist")).context["cl"].result_list
    assert own.get(page_of(report)).status_code == decide_on(own, report, "ban").status_code == 404
    assert "Another moderator" in decide_about(own, involved.email, "lift").text


def test_reading_reports_is_not_deciding_them(pages, partner, report):
    reader = make_staff("Operator")
    reader.user_permissions.add(Permission.objects.get(codename="view_report"))
    assert pages(reader).get(page_of(report)).status_code == 200
    assert decide_on(pages(reader), report, "ban").status_code == 403
    assert decide_about(pages(reader), partner.email, "ban").status_code == 403


def test_a_moderator_cannot_lock_out_an_admin(desk):
    admin = make_staff()
    assert "This is an admin" in decide_about(desk, admin.email, "ban").text
    assert standing(admin)


def test_not_even_an_admin_can_change_the_audit_trail(pages, desk, report):
    decide_on(desk, report, "dismiss")
    admin = pages(make_staff())
    for view in ("change", "delete"):
        url = reverse(f"admin:safety_decision_{view}", args=[Decision.objects.get().pk])
        assert admin.post(url, {"post": "yes"}).status_code == 403


def test_an_admin_erases_a_member_and_the_trail_says_only_who_did(pages, member):
    admin, url = make_staff(), reverse("admin:members_member_erase", args=[member.pk])
    assert url in pages(admin).get(reverse("admin:members_member_change", args=[member.pk])).text
    pages(admin).post(url, {"note": "Asked by mail."})
    assert not Member.objects.filter(pk=member.pk)
    trail = Decision.objects.values_list("action", "moderator", "address_hash").get()
    assert trail == ("erase", admin.email, "")


def test_a_long_conversation_is_paged_from_its_end_and_says_what_it_leaves_out(desk, member, mutual_match):
    Message.objects.bulk_create(
        Message(match=mutual_match, number=n, sender=member, text=f"Line {n}.") for n in range(1, 521)
    )
    url = page_of(report_match(side=match_for(member, mutual_match.public_id), reason="other"))

    def lines(**query):
        return [int(n) for n in re.findall(r"Line (\d+)\.", desk.get(url, query).text)]

    assert "keeps the last 500 messages. It leaves out the 20 before them." in desk.get(url).text
    assert "messages 471 to 520 of 520" in desk.get(url).text
    assert lines() == lines(page=99) == list(range(471, 521))
    assert [n for page in range(1, 11) for n in lines(page=page)] == list(range(21, 521))

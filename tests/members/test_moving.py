"""Moving to a new address."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from matching.matches.fetching import match_for
from members.addresses import hash_address
from members.blocks import add_blocks, blocked_between, blocked_pairs
from members.joining import admit, community_admitting, confirm_account
from members.mailboxes import account_for
from members.models import Block, Domain, MailboxLink, Member, Move
from members.moving import ask_to_move, confirm_move
from safety.blocks import block
from safety.erasure import erase_account
from safety.models import Decision
from safety.moderation import decide, decisions_about
from safety.tasks import clear_old_evidence
from tests.factories import PASSWORD, mailed_code, make_community, make_staff
from tests.promises.leaks import comparable

OLD, NEW = "wren@example.edu", "wren@home.example"


def move(member, email=NEW):
    ask_to_move(member=member, email=email)
    confirm_move(member=member, code=Move.objects.get(member=member).code)


def logged_in(email):
    client = Client()
    client.post(reverse("account_login"), {"login": email, "password": PASSWORD})
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    return client


def test_a_member_moves_by_confirming_and_keeps_their_community(member, community, commit, mailoutbox):
    client = logged_in(member.email)
    with commit():
        client.post(reverse("move"), {"email": " Wren <Wren@Home.example> "})
    assert Member.objects.get().email == OLD
    with commit():
        client.post(reverse("confirm-move"), {"code": mailed_code(mailoutbox[0]).lower()})
    assert [mail.to for mail in mailoutbox] == [[NEW], [OLD]]
    assert Member.objects.values_list("email", "community").get() == (NEW, community.pk)
    assert [logged_in(email).get(reverse("you")).status_code for email in [NEW, OLD]] == [200, 302]
    assert account_for(OLD) is None


def test_whoever_moves_without_a_password_is_led_to_choose_one(pages, member, commit, mailoutbox):
    member.set_unusable_password()
    member.save()
    ask_to_move(member=member, email=NEW)
    client = pages(member)
    page = client.post(reverse("confirm-move"), {"code": Move.objects.get().code}, follow=True)
    assert "Choose a password" in page.text
    with commit():
        client.post(reverse("account_reset_password"), {"email": NEW})
    client.post(reverse("account_confirm_password_reset_code"), {"code": mailed_code(mailoutbox[-1])})
    client.post(reverse("account_complete_password_reset"), {"password1": PASSWORD, "password2": PASSWORD})
    assert logged_in(NEW).get(reverse("you")).status_code == 200


def test_a_borrowed_phone_cannot_move_an_account(pages, member):
    assert (
        pages(member).post(reverse("move"), {"email": NEW}).url.startswith(reverse("account_reauthenticate"))
    )
    assert not Move.objects.exists()


def test_asking_for_a_members_address_looks_like_any_other(member, partner, commit, mailoutbox):
    client, seen = logged_in(member.email), []
    for email in ["nobody@example.edu", partner.email]:
        with commit():
            pages = [client.post(reverse("move"), {"email": email}, follow=True)]
        pages += [client.post(reverse("confirm-move"), {"code": "AAAA-AAAA"}) for _ in range(4)]
        seen.append([str(comparable(page)).replace(email, "") for page in pages])
    assert seen[0] == seen[1]
    assert Move.objects.get().code not in mailoutbox[1].body


@pytest.mark.parametrize("spent", [{"tries": 3}, {"deadline": timezone.now() - timedelta(seconds=1)}])
def test_a_code_runs_out(member, spent):
    ask_to_move(member=member, email=NEW)
    Move.objects.update(**spent)
    with pytest.raises(ValidationError, match="run out"):
        confirm_move(member=member, code=Move.objects.get().code)


@pytest.mark.parametrize("listed", [OLD, NEW])
def test_a_list_that_names_either_address_holds(member, partner, outsider, listed):
    add_blocks(member=partner, address_hashes=[hash_address(listed)], kind=Block.Kind.LISTED)
    move(member)
    assert blocked_between(member, partner)
    assert not blocked_between(member, outsider)
    assert set(blocked_pairs(Member.objects.all())) == {(partner.pk, member.pk)}


@pytest.mark.parametrize(("named", "other"), [(OLD, NEW), (NEW, OLD)])
def test_a_ban_of_either_address_holds_and_is_lifted_by_either(member, named, other):
    move(member)
    moderator = make_staff("Moderator")
    decide(moderator=moderator, address_hash=hash_address(named), action=Decision.Action.BAN)
    assert not Member.objects.get(pk=member.pk).in_good_standing
    assert decisions_about(member).count() == 1
    decide(moderator=moderator, address_hash=hash_address(other), action=Decision.Action.LIFT)
    assert Member.objects.get(pk=member.pk).in_good_standing


def test_moving_and_then_erasing_is_no_escape(member, partner, mutual_match, community):
    move(member)
    erase_account(member=member)
    block(side=match_for(partner, mutual_match.public_id))
    decide(moderator=make_staff(), address_hash=hash_address(NEW), action=Decision.Action.BAN)
    clear_old_evidence()
    again = Member(email=OLD)
    admit(member=again, community=community)
    assert blocked_between(again, partner)
    assert not again.in_good_standing


def test_the_link_goes_once_nothing_needs_it(member):
    move(member)
    clear_old_evidence()
    assert MailboxLink.objects.count() == 2
    erase_account(member=member)
    clear_old_evidence()
    assert not MailboxLink.objects.exists()


def test_the_old_mailbox_opens_no_second_account_but_takes_its_own_back(member, partner, community):
    move(member)
    second = Member(email=OLD)
    admit(member=second, community=community)
    with pytest.raises(ValidationError, match="already has an account"):
        confirm_account(session={}, member=second)
    with pytest.raises(ValidationError, match="another account"):
        move(partner, OLD)
    move(member, OLD)
    assert Member.objects.get(email=OLD) == member


def test_nobody_moves_to_a_banned_address(member):
    decide(moderator=make_staff(), address_hash=hash_address(NEW), action=Decision.Action.BAN)
    with pytest.raises(ValidationError, match="banned"):
        move(member)


@pytest.mark.parametrize("typed", ["staff", "Staff.", "@staff.example.edu;", "*.staff.example.edu staff"])
def test_a_community_excludes_a_subdomain_and_a_refusal_names_the_ways_in(community, typed):
    domain = community.domains.get()
    domain.excluded = typed
    domain.full_clean()
    domain.save()
    for email in ["a@example.edu", "a@nonstaff.example.edu", "staff@cs.example.edu"]:
        assert community_admitting(email=email) == community
    for email in ["a@staff.example.edu", "a@cs.STAFF.example.edu", "a@home.example"]:
        with pytest.raises(ValidationError, match=r"example.edu \(but not staff.example.edu\).*invite code"):
            community_admitting(email=email)
    staff = make_community(domain="staff.example.edu")
    assert community_admitting(email="a@staff.example.edu") == staff


@pytest.mark.parametrize("typed", ["example.edu", "staff.example.org", "st@ff", "."])
def test_an_exclusion_has_to_be_a_subdomain(typed):
    with pytest.raises(ValidationError):
        Domain(name="example.edu", excluded=typed).clean()

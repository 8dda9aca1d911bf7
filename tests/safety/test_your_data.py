import pytest
from django.urls import reverse

from matching.matches.fetching import match_for
from members.models import Member
from safety.moderation import decide
from safety.never_match import list_addresses
from tests.factories import PASSWORD
from tests.matching.rated import give_ratings

# Every table that hangs from a member, and the part of the export that holds it.
EXPORTED = {
    "about.About": "looking_for",
    "about.Pick": "picks",
    "about.PromptAnswer": "prompts",
    "account.EmailAddress": "account",
    "chat.Message": "chats",
    "chat.Preference": "read_marks",
    "contours.Contour": "contour",
    "contours.PhotoJob": "contour_not_yet_kept",
    "matching.LeftOut": "rounds_without_a_match",
    "matching.Match": "matches",
    "matching.Rating": "ratings",
    "matching.Side": "matches",
    "matching.Taste": "taste",
    "members.Block": "blocks",
    "members.Consent": "consents",
    "members.Identity": "single_sign_on",
    "members.Move": "new_address",
    "members.Member_groups": "roles",
    "mfa.Authenticator": "second_factors",
    "notifications.Device": "notifications",
    "notifications.Mute": "notifications",
    "notifications.Notice": "notifications",
    "safety.Report": "reports",
}
# Staff's work, secrets, and a table of allauth's that is never filled.
LEFT_OUT = {
    "admin.LogEntry",
    "members.Member_user_permissions",
    "members.Session",
    "socialaccount.SocialAccount",
}


def test_the_export_has_a_part_for_every_table_that_names_a_member(api, member):
    relations = Member._meta.get_fields(include_hidden=True)
    tables = {
        field.related_model._meta.label for field in relations if field.auto_created and field.is_relation
    }
    assert tables - LEFT_OUT == set(EXPORTED)
    assert set(EXPORTED.values()) <= set(api(member).get(reverse("api:export")).json())


def test_the_export_holds_what_is_the_members_and_nothing_of_anybody_else(pages, member, partner, report):
    give_ratings([member], 12)
    list_addresses(member=member, text=partner.email)
    response = pages(member).post(reverse("export"))
    assert response["Content-Disposition"].startswith("attachment")

    data = response.json()
    assert (data["account"]["email"], data["profile"]["seeks"]) == (member.email, ["man"])
    assert data["contour"]["points"] == member.contour.points.tolist()
    assert (len(data["contour"]["features"]), len(data["ratings"])) == (94, 12)
    assert [message["text"] for message in data["chats"][0]["messages"]] == ["Hello"]
    assert (data["matches"][0]["answer"], data["reports"][0]["note"]) == ("yes", "It got worse.")
    for secret in ["Rowan", "vile", "predicted", partner.address_hash, member.password]:
        assert secret not in response.text


def test_erasure_asks_for_the_password_and_allows_few_guesses(pages, api, member):
    assert "That isn’t your password" in pages(member).post(reverse("erase"), {"password": "guess"}).text
    app = api(member)
    assert 429 in (app.post(reverse("api:erase"), {"password": "guess"}).status_code for _ in range(11))
    assert Member.objects.filter(pk=member.pk).exists()


def test_erasure_logs_out_and_ends_the_partners_chat_gracefully(pages, member, partner, quarrel):
    landed = pages(member).post(reverse("erase"), {"password": PASSWORD}, follow=True)
    assert "Your account is erased" in landed.text
    assert landed.context["user"].is_anonymous

    assert match_for(partner, quarrel.public_id).match.ended_at
    for name, args in [("home", []), ("inbox", []), ("past-matches", []), ("chat", [quarrel.public_id])]:
        page = pages(partner).get(reverse(name, args=args))
        assert page.status_code == 200
        assert "Wren" not in page.text


@pytest.mark.parametrize("action", ["suspend", "ban"])
def test_a_restricted_member_can_still_export_and_erase(action, api, pages, member, moderator):
    decide(moderator=moderator, address_hash=member.address_hash, action=action, message="Spam.")
    assert reverse("erase") in pages(member).get(reverse("restricted")).text
    app = api(member)
    assert app.get(reverse("api:export")).json()["decisions"][0]["message"] == "Spam."
    assert app.post(reverse("api:erase"), {"password": PASSWORD}).status_code == 204
    assert app.get(reverse("api:export")).status_code == 401


@pytest.mark.parametrize("name", ["erase", "privacy"])
def test_members_read_that_blocks_and_reported_contact_details_outlast_erasure(pages, member, name):
    page = pages(member).get(reverse(name)).text
    assert "blocks by you and of you" in page
    assert "swapped contact details" in page

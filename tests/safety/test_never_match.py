import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.models.matches import Answer
from members.blocks import blocked_between
from members.models import Block, Session
from safety.never_match import LONGEST_LIST, LONGEST_PASTE, list_addresses, list_of, unlist_addresses
from safety.pasted import read_addresses
from tests.factories import make_match, make_member

BOTH = ["ada@example.edu", "bo@example.org"]


@pytest.mark.parametrize(
    "pasted",
    [
        "ada@example.edu bo@example.org",
        " ADA@Example.edu,bo@example.org; ada@example.edu ",
        "\"Lovelace, Ada\" <ada@example.edu>; 'Bo' <bo@example.org>",
        "'ada@example.edu'; ‘bo@example.org’",
        "Name\tEmail\r\nAda Lovelace\tada@example.edu\t1815\r\nBo\tbo@example.org\r\n",
        '\ufeff"Ada","ada@example.edu"\n"Bo","bo@example.org"',
        "• ada@example.edu.\n-bo@example.org (my brother)",
        "[Ada](mailto:ada@example.edu) | MAILTO:bo@example.org?subject=Hi",
        "ada @ example.edu and bo@example.org!",
        "ａｄａ＠ｅｘａｍｐｌｅ．ｅｄｕ，bo@example.org",
        "ada@example.edu\u200b\u00a0bo@example.org",
        "ada@example.edu/bo@example.org",
    ],
)
def test_addresses_are_found_however_they_are_pasted(pasted):
    assert read_addresses(pasted).addresses == BOTH


@pytest.mark.parametrize(
    ("pasted", "passed_over"),
    [
        ("To: Ada Lovelace; Tim Cook <tim@uni.example>", ["Ada Lovelace"]),
        ("To: Tim Cook <tim@uni.example>, Ada Lovelace\nCc: Bo, Cy", ["Ada Lovelace", "Bo", "Cy"]),
        ("Lovelace, Ada; Cook, Tim <tim@uni.example>", ["Lovelace, Ada"]),
        ('"Cook, Tim" <tim@uni.example>', []),
        ("Ada Lovelace, tim@uni.example", ["Ada Lovelace"]),
        ("@ada; tim@uni.example", ["@ada"]),
        ("Tim @tim_cook tim@uni.example", []),
        ("ada @uni.example tim@uni.example", ["ada @uni.example"]),
        ("Tim\t@tim\ttim@uni.example\nAda\t@ada@social.example\t", ["Ada\t@ada@social.example"]),
        ("Name,Handle,Email\nTim,'@tim,tim@uni.example\nAda,@ada,", ["Name,Handle,Email", "Ada,@ada,"]),
    ],
)
def test_whoever_comes_without_an_address_is_shown_back_and_a_handle_is_no_address(pasted, passed_over):
    read = read_addresses(pasted)
    assert (read.addresses, read.lines_without_address) == (["tim@uni.example"], passed_over)


def test_an_apostrophe_within_an_address_belongs_to_it():
    assert read_addresses("'o’brien@example.edu'").addresses == ["o'brien@example.edu"]


@given(st.lists(st.sampled_from([" ", ",", ";", "\n", "\t", "|", "> <", '" "', " Ada "]), min_size=1))
def test_any_run_of_separators_will_do(separators):
    assert read_addresses("".join(separators).join(BOTH)).addresses == BOTH


@given(st.text(alphabet=st.sampled_from('ab@.<>" \n\\(é\u202e+'), max_size=30))
def test_whatever_is_pasted_is_read_or_refused_in_words(text):
    try:
        assert all(address.count("@") == 1 for address in read_addresses(text).addresses)
    except ValidationError as refusal:
        assert refusal.code in {"invalid", "no_address"}  # noqa: PT017


def test_a_mistyped_address_is_named_and_nothing_is_lost(pages, member):
    typed = "ada@example.edu\nbo@example,org"
    page = pages(member).post(reverse("never-match"), {"text": typed}).text
    assert "“bo@example” doesn’t look like an email address" in page
    assert typed in page
    assert not list_of(member)


def test_the_page_shows_what_it_read_and_stores_no_address(pages, member):
    page = pages(member).post(reverse("never-match"), {"text": "Ada@example.edu\nbo at example.org"}).text
    assert "<li>ada@example.edu</li>" in page
    assert "<bdi>bo at example.org</bdi>" in page
    assert "1 address on your list" in page
    assert "ada" not in str([Block.objects.values(), Session.objects.get().get_decoded()]).split("'")


@pytest.mark.parametrize(
    ("listed", "joins_as"),
    [("Kit@Example.edu", "kit+mkq@example.edu"), ("k.it+x@googlemail.com", "kit@gmail.com")],
)
def test_an_address_is_barred_before_it_joins_and_in_every_spelling(member, outsider, listed, joins_as):
    list_addresses(member=member, text=listed)
    assert blocked_between(make_member(member.community, email=joins_as), member)
    assert not blocked_between(outsider, member)


def test_addresses_come_off_the_list_one_by_one_or_all_at_once(pages, api, member):
    page, app = pages(member), api(member)
    added = app.post(reverse("api:never-match"), {"text": "a@example.edu b@example.edu c@example.edu\nDee"})
    assert (added.json()["count"], added.json()["lines_without_address"]) == (3, ["Dee"])
    assert app.post(reverse("api:unlist"), {"text": "A+1@example.edu"}).json() == {"count": 2}
    said = page.post(reverse("never-match"), {"text": "b@example.edu", "remove": ""}, follow=True).text
    assert "1 address is off your list" in said
    page.post(reverse("clear-never-match"))
    assert app.get(reverse("api:never-match")).json() == {"count": 0}


def test_emptying_the_list_lifts_no_block(api, member, partner, match):
    api(member).post(reverse("api:block", args=[match.public_id]))
    api(member).post(reverse("api:unlist"), {"text": partner.email})
    api(member).delete(reverse("api:never-match"))
    assert blocked_between(member, partner)


def test_the_list_has_a_size_and_a_rate(api, member):
    def add(text):
        return api(member).post(reverse("api:never-match"), {"text": text})

    assert add(" ".join(f"n{n}@example.edu" for n in range(LONGEST_LIST - 1))).status_code == 200
    assert "room for 1 more" in add("n0@example.edu x@example.edu y@example.edu").text
    assert add("x" * (LONGEST_PASTE + 1)).json()["errors"][0]["code"] == "max_length"
    assert list_of(member).count() == LONGEST_LIST - 1
    assert 429 in (add("n0@example.edu").status_code for _ in range(61))


def test_the_list_answers_alike_for_a_stranger_a_member_a_match_and_a_blocked_match(
    api, member, partner, outsider
):
    app, blocked = api(member), make_member(member.community)
    app.post(reverse("api:block", args=[make_match(member, blocked).public_id]))
    match = make_match(member, partner)

    def seen(address):
        added = app.post(reverse("api:never-match"), {"text": address}).text.replace(address, "")
        fetched = app.get(reverse("api:match", args=[match.public_id])).text
        exported = [block["kind"] for block in app.get(reverse("api:export")).json()["blocks"]]
        return added, fetched, exported, app.post(reverse("api:unlist"), {"text": address}).text

    assert seen("nobody@example.edu") == seen(outsider.email) == seen(partner.email) == seen(blocked.email)


def test_listing_an_open_match_is_a_no_that_unlisting_does_not_undo(member, partner, match):
    answer_match(side=match_for(partner, match.public_id), answer=Answer.YES)
    list_addresses(member=member, text=partner.email)
    unlist_addresses(member=member, text=partner.email)
    answer_match(side=match_for(member, match.public_id), answer=Answer.YES)
    assert match_for(member, match.public_id).stage == "open"


def test_listing_somebody_does_not_tell_whether_they_are_in_ones_chat(member, partner, mutual_match):
    list_addresses(member=member, text=partner.email)
    assert match_for(member, mutual_match.public_id).stage == "mutual"


@pytest.mark.parametrize("indent", [" ", "\t"])
def test_a_name_alone_is_shown_back_from_a_to_line_that_runs_on(indent):
    pasted = read_addresses(f"To: Bo <bo@uni.example>;\n{indent}Ada Lovelace; tim@uni.example")
    assert pasted.addresses == ["bo@uni.example", "tim@uni.example"]
    assert pasted.lines_without_address == ["Ada Lovelace"]


@pytest.mark.parametrize("listed", ["rowan@example.edu", "nobody@example.edu"])
def test_an_open_match_warns_alike_whoever_was_listed(pages, member, partner, match, listed):
    def warns(viewer):
        return "no chat will open" in pages(viewer).get(reverse("match", args=[match.public_id])).text

    answer_match(side=match_for(member, match.public_id), answer=Answer.YES)
    assert not warns(member)
    list_addresses(member=member, text=listed)
    assert (warns(member), warns(partner)) == (True, False)

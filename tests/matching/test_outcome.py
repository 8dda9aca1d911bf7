"""What operators see of supply, demand and small rounds."""

from itertools import chain

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from matching.models.matches import Match, Side
from matching.models.rounds import Reason, Round
from matching.rounds.funnel import latest_funnels_for
from tests.factories import make_match, make_member, make_staff


@pytest.fixture
def operator(db):
    return make_staff("Operator")


def published(community, **figures):
    return Round.objects.create(pool=community.pool, state="published", finished_at=timezone.now(), **figures)


def page_of(client, round_):
    return BeautifulSoup(
        client.get(reverse("admin:matching_round_change", args=[round_.pk])).text, "html.parser"
    )


def test_supply_is_shown_by_group_and_a_small_group_not_even_as_partners(operator, community, pages, api):
    names = ["gender", "seeks", "members", "places", "partners", "wanted", "none", "one", "more"]
    rows = [
        ["woman", "man", 8, 24, 4, 20, 1, 2, 5],
        ["woman", "woman", 5, 15, 5, 15, 0, 1, 4],
        ["man", "woman", 4, 20, 8, 24, 0, 0, 4],
    ]
    supply = [dict(zip(names, row, strict=True)) for row in rows]
    round_ = published(community, eligible=12, pairs=15, match_counts=[1, 2, 2, 4, 3], supply=supply)
    shown = [
        [cell.text for cell in row.select("th, td")]
        for row in page_of(pages(operator), round_).select(".supply tbody tr")
    ]
    assert shown == [
        ["Women", "Men", "8", "24", "Fewer than 5 members", "1", "2", "5"],
        ["Women", "Women", "5", "15", "5", "15", "0", "1", "4"],
    ]
    alone = api(operator).get(reverse("api:round", args=[round_.pk])).json()
    [listed] = api(operator).get(reverse("api:rounds", args=[round_.pool_id])).json()["results"]
    for sent in (alone, listed):
        assert sent["supply"] == [supply[0] | {"partners": None, "wanted": None}, supply[1]]
        assert sent["members_with"] == {"none": 1, "one": 2, "more": 9}


@pytest.mark.parametrize(("role", "links"), [("Operator", 9), (None, len(Reason))])
def test_every_cause_has_advice_and_every_link_opens_for_its_viewer(community, pages, role, links):
    client = pages(make_staff(role))
    causes = page_of(client, published(community, left_out=dict.fromkeys(Reason.values, 1))).select_one(
        ".causes"
    )
    assert len(causes.select("th .quiet")) == len(Reason)
    assert len(causes.select("a")) == links
    for url in {link["href"] for link in causes.select("a")}:
        page = client.get(url)
        assert page.status_code == 200
        assert "#" not in url or f'id="{url.partition("#")[2]}"' in page.text


def test_small_rounds_are_summed_in_runs_that_never_overlap(operator, community):
    seen, rounds = set(), []
    for matched in [4, 4, 12, 4, 6, 0, 6, 2]:
        rounds.append(published(community, pairs=matched // 2, settled_at=timezone.now()))
        seen |= set(latest_funnels_for(operator, Round.objects.all(), 12))
    assert sorted([rounds.index(each) for each in run] for run in seen) == [[0, 1, 3], [2], [4, 6]]
    assert len(set(chain(*seen))) == sum(map(len, seen))


def test_many_pairs_among_few_members_are_still_a_small_round(operator, community, api):
    round_ = published(community, eligible=6, pairs=9, match_counts=[0, 0, 0, 6])
    assert api(operator).get(reverse("api:round", args=[round_.pk])).json()["funnel"] is None


def test_a_club_with_one_pair_a_round_gets_a_dashboard_once_five_have_run_out(operator, community, pages):
    def dashboard():
        return pages(operator).get(reverse("admin:matching_round_dashboard"))

    for _ in range(5):
        make_match(*(make_member(community, contour=False) for _ in "ab"), mutual=True)
    Side.objects.filter(pk=Side.objects.first().pk).update(met="yes")
    assert "nothing to chart yet" in dashboard().text
    Round.objects.update(settled_at=timezone.now())
    page = dashboard()
    assert "The latest 5 rounds" in page.text
    counts = {str(here.label): here.number for here, _study in page.context["overall"]}
    assert (counts["Matched"], counts["Mutual"], counts["Met"]) == (10, 10, 1)


def test_an_operator_who_swapped_in_a_round_is_not_told_whether_anybody_in_it_met(
    operator, member, match, pages, api
):
    Round.objects.update(pairs=5)
    Match.objects.update(mutual_at=timezone.now(), swapped_at=timezone.now())
    match.sides.exclude(member=member).update(met="yes")

    def met():
        withheld = "Withheld" in pages(operator).get(reverse("admin:matching_round_dashboard")).text
        return api(operator).get(reverse("api:round", args=[match.round_id])).json()["funnel"][
            "met"
        ], withheld

    assert met() == (1, False)
    member.sides.update(member=operator)
    assert met() == (None, True)

from datetime import date, timedelta
from io import StringIO

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.db import transaction
from django.utils import timezone

from contours.models import Contour
from contours.shown import family_for
from harness.population import populate
from matching.matches.answers import answer_match, leave_match
from matching.maths.pairing.solve import ALL_PAIRS_UP_TO
from matching.maths.simulation import World
from matching.models.matches import Answer, Match, Side
from matching.models.rounds import LeftOut, Round, Schedule, Step
from matching.rounds.gathering import gather
from matching.rounds.running import run_round
from matching.rounds.shards import Shard
from matching.rounds.status import round_status
from matching.tastes.refitting import load_vectors
from members.models import Block, Member
from members.pausing import pause
from mkq.demo.shortcuts import publish_pairs
from notifications.models import Notice
from safety.blocks import block, unmatch
from safety.erasure import erase_for_member
from tests.factories import make_community, make_match, make_member, make_staff
from tests.matching.pools import age_matches, make_ready, open_match_of, pair, pairs_of


@pytest.fixture
def pool(community, member, partner):
    make_ready(member, partner)
    return community.pool


def change(member, **fields):
    Member.objects.filter(pk=member.pk).update(**fields)


def test_a_round_gives_each_member_a_veiled_match_and_one_notice(pool, member, partner):
    round_ = run_round(pool=pool)

    assert (round_.state, round_.eligible, round_.pairs, round_.left_out) == ("published", 2, 1, {})
    for viewer, shown in [(member, partner), (partner, member)]:
        side = open_match_of(viewer)
        assert side.partner == shown
        assert side.match.deadline - side.match.created_at == timedelta(hours=72)
        assert side.family == family_for(shown)
        assert list(viewer.notices.values_list("kind", flat=True)) == [Notice.Kind.MATCH]
    vectors = load_vectors(Member.objects.all())
    assert open_match_of(member).predicted_rating == pytest.approx(
        vectors.tastes.vectors[0] @ vectors.shown[1]
    )
    assert not Step.objects.exists(), "they hold what was predicted of members, so they have to go"


def test_each_rule_keeps_a_pair_apart_and_the_preview_says_why(pool, member, partner):
    def block(blocker, blocked, kind):
        return lambda: Block.objects.create(member=blocker, address_hash=blocked.address_hash, kind=kind)

    genders, ages, met = {"no_gender": 2}, {"no_age": 2}, {"all_met": 2}
    tomorrow = timezone.now() + timedelta(days=1)
    cases = [
        (lambda: None, {}),
        (lambda: change(partner, suspended_until=timezone.now()), {}),
        (lambda: change(partner, community=make_community(pool=pool)), {}),
        (lambda: change(member, age_min=partner.age, age_max=partner.age), {}),
        (lambda: change(partner, confirmed_at=None), {"unconfirmed": 1, "no_gender": 1}),
        (lambda: change(partner, banned_at=timezone.now()), {"restricted": 1, "no_gender": 1}),
        (lambda: change(partner, suspended_until=tomorrow), {"restricted": 1, "no_gender": 1}),
        (lambda: change(partner, paused="chosen"), {"paused": 1, "no_gender": 1}),
        (lambda: Contour.objects.filter(member=partner).delete(), {"no_contour": 1, "no_gender": 1}),
        (lambda: make_ready(make_member(member.community), ratings=9), {"few_ratings": 1}),
        (lambda: make_member(member.community), {"few_ratings": 1}),
        (lambda: change(partner, community=make_community()), {"no_gender": 1}),
        (lambda: change(partner, gender="nonbinary"), genders),
        (lambda: change(partner, seeks_woman=False, seeks_man=True), genders),
        (lambda: change(member, age_max=partner.age - 1), ages),
        (lambda: change(partner, age_min=member.age + 1), ages),
        (block(member, partner, "blocked"), met),
        (block(partner, member, "listed"), met),
        (lambda: make_match(member, partner), {"open_match": 2}),
        (lambda: make_match(member, partner, lasts=-timedelta(hours=1)), met),
        (lambda: Schedule.objects.update(floor=3), {}),
    ]
    for number, (arrange, left_out) in enumerate(cases):
        with transaction.atomic():
            arrange()
            preview = run_round(pool=pool, is_preview=True)
            assert preview.left_out == left_out, number
            assert preview.pairs == (0 if set(left_out) - {"few_ratings"} else 1), number
            transaction.set_rollback(True)


def test_a_preview_publishes_nothing_and_moves_nobody_up_the_queue(pool, outsider):
    make_ready(outsider)
    preview = run_round(pool=pool, is_preview=True)
    assert (preview.state, preview.eligible, preview.pairs) == ("previewed", 3, 2)
    assert 0 < preview.expected_mutual < preview.expected_yeses
    assert not any(model.objects.exists() for model in (Match, Notice, LeftOut))


def test_same_gender_and_non_binary_members_are_paired(community):
    women = [make_member(community, name, seeks=["woman"]) for name in "AB"]
    ash = make_member(community, "Ash", gender="nonbinary", seeks=["man"])
    bo = make_member(community, "Bo", gender="man", seeks=["nonbinary", "woman"])
    make_ready(*women, ash, bo)
    assert pairs_of(run_round(pool=community.pool)) == {pair(*women), pair(ash, bo)}


def test_a_pool_with_nobody_in_it_has_an_empty_round(community):
    round_ = run_round(pool=community.pool)
    assert (round_.state, round_.eligible, round_.pairs) == ("published", 0, 0)


def test_the_floor_gives_way_at_once_for_a_first_match_and_for_no_other(pool, member):
    make_ready(make_member(member.community), make_member(member.community, gender="man"))
    Schedule.objects.update(floor=3)
    assert run_round(pool=pool).match_counts == [0, 4]


@pytest.mark.parametrize(("usual", "asked", "gets"), [(3, None, 5), (1, None, 3), (3, 2, 2), (5, None, 6)])
def test_one_man_among_six_women_gets_two_more_than_usual_unless_he_asks_for_fewer(
    community, usual, asked, gets
):
    man = make_member(community, gender="man", most_matches=asked)
    make_ready(man, *(make_member(community) for _ in range(6)))
    Schedule.objects.update(matches_each=usual)
    round_ = run_round(pool=community.pool)

    assert (man.sides.count(), man.notices.count()) == (gets, 1)
    assert list(LeftOut.objects.values_list("reason", flat=True)) == ["partners_full"] * (6 - gets)
    assert Notice.objects.filter(kind=Notice.Kind.LEFT_OUT).count() == 6 - gets == round_.match_counts[0]
    places = asked or usual + 2
    columns = ["gender", "seeks", "members", "places", "partners", "wanted", "none", "one", "more"]
    assert [[row[column] for column in columns] for row in round_.supply] == [
        ["woman", "man", 6, 6 * usual, 1, places, 6 - gets, gets, 0],
        ["man", "woman", 1, places, 6, 6 * usual, 0, 0, 1],
    ]
    assert round_.expected_chatting < 2 * round_.expected_mutual


def test_whoever_was_left_out_comes_first_in_the_next_round(pool, member, partner, outsider):
    make_ready(outsider)
    change(member, most_matches=1)
    run_round(pool=pool)
    waiting = LeftOut.objects.get().member
    Match.objects.all().delete()
    assert pairs_of(run_round(pool=pool)) == {pair(member, waiting)}
    assert LeftOut.objects.get().member != waiting


def test_a_round_knows_who_answers_who_has_been_away_and_who_has_waited(pool, member, partner, outsider):
    away = make_member(member.community, last_login=timezone.now() - timedelta(days=90))
    make_ready(outsider, away)
    make_match(member, partner)
    answer_match(side=open_match_of(member), answer=Answer.NO)
    age_matches(days=7)
    LeftOut.objects.create(member=outsider)

    gathered = gather(Shard(Round.objects.create(pool=pool, state=Round.State.PAIRING)))
    answering, silent, new, absent = gathered.entrants.presence
    assert answering > new > max(silent, absent)
    assert gathered.ids[gathered.entrants.priority > 0].tolist() == [outsider.pk]


def test_nothing_that_one_side_does_changes_what_the_other_is_told(pool, member, partner, outsider):
    run_round(pool=pool)
    make_ready(outsider)
    Schedule.objects.update(next_at=timezone.now() + timedelta(days=1))
    silence = round_status(member)
    assert (silence.is_in, silence.reason, silence.back_at) == (
        False,
        "open_match",
        Match.objects.get().deadline,
    )

    for act in [
        lambda side: answer_match(side=side, answer=Answer.YES),
        lambda side: answer_match(side=side, answer=Answer.NO),
        lambda side: leave_match(side=side),
    ]:
        act(open_match_of(partner))
        assert round_status(member) == silence
        assert run_round(pool=pool).left_out == {"open_match": 2, "no_gender": 1}

    age_matches(hours=72)
    assert pairs_of(run_round(pool=pool)) == {pair(member, outsider)}


def test_two_yeses_free_both_members_at_once(pool, member, partner, outsider):
    make_match(member, partner, mutual=True)
    make_ready(outsider)
    assert pairs_of(run_round(pool=pool)) == {pair(member, outsider)}


def test_a_match_stays_answerable_when_filters_change(pool, member, partner):
    run_round(pool=pool)
    change(member, seeks_man=False, seeks_woman=True, age_max=18)
    for each in (member, partner):
        answer_match(side=open_match_of(each), answer=Answer.YES)
    assert Match.objects.get().is_chatting


def test_a_member_is_told_the_reasons_that_lie_with_them(community, member, django_assert_num_queries):
    assert round_status(make_member(community, contour=False)).reason == "no_contour"
    assert round_status(member).reason == "few_ratings"
    make_ready(member)
    with django_assert_num_queries(2):
        status = round_status(member)
    assert (status.is_in, status.message) == (True, "")
    assert timedelta() < status.next_at - timezone.now() <= timedelta(days=7)

    make_match(member, make_member(community), lasts=status.next_at - timezone.now() - timedelta(seconds=1))
    assert round_status(member).is_in, "the match will be over by then"
    pause(member=member)
    assert (round_status(member).is_in, round_status(member).reason) == (False, "paused")


def test_a_block_and_an_empty_pool_get_the_same_neutral_message(pool, member, partner):
    told = set()
    for arrange in [
        lambda: Block.objects.create(member=partner, address_hash=member.address_hash, kind="listed"),
        lambda: change(partner, gender="nonbinary"),
        partner.delete,
    ]:
        with transaction.atomic():
            arrange()
            run_round(pool=pool)
            told.add(round_status(member))
            transaction.set_rollback(True)
    assert [(status.is_in, status.reason) for status in told] == [(True, "nobody_new")]


def test_a_narrow_age_range_is_named_until_the_member_widens_it(community):
    choosy = make_member(community, age_min=40, age_max=42)
    make_ready(choosy, *(make_member(community, gender="man", birth_date=date(2001, 1, 1)) for _ in range(5)))
    assert run_round(pool=community.pool).left_out == {"no_age": 6}
    assert round_status(choosy).reason == "narrow_filters"
    choosy.age_min = 20
    assert round_status(choosy).reason == "no_age"


@pytest.mark.parametrize(
    ("others", "listers_birth", "told"), [(4, date(2001, 1, 1), "no_age"), (5, None, "narrow_filters")]
)
def test_the_hint_about_ages_does_not_count_who_has_listed_the_member(community, others, listers_birth, told):
    """One lister would make up the five that the hint needs. Two of the ages sought would take it away."""
    choosy = make_member(community, age_min=40, age_max=42)
    born = listers_birth or date(timezone.now().year - 41, 1, 1)
    listers = [make_member(community, gender="man", birth_date=born) for _ in range(2)]
    for lister in listers:
        Block.objects.create(member=lister, address_hash=choosy.address_hash, kind="listed")
    young = [make_member(community, gender="man", birth_date=date(2001, 1, 1)) for _ in range(others)]
    make_ready(choosy, *listers, *young)
    run_round(pool=community.pool)
    assert round_status(choosy).reason == told


def test_given_pairs_are_published_only_if_they_keep_the_rules(pool, member, partner, outsider):
    make_ready(outsider)
    for pairs in ([(partner, outsider)], [(member, partner), (partner, member)]):
        with pytest.raises(ValidationError):
            publish_pairs(pool=pool, pairs=pairs)
    assert not Round.objects.exists()
    assert pairs_of(publish_pairs(pool=pool, pairs=[(outsider, member)])) == {pair(member, outsider)}


@pytest.mark.slow
def test_a_pool_too_large_to_hold_every_pair_gives_everybody_a_match_and_keeps_the_floor(community):
    world = World(ALL_PAIRS_UP_TO + 100)
    ids = populate(community, world, ratings=10)
    round_ = run_round(pool=community.pool)

    assert round_.pairs > 1.3 * len(world)
    assert round_.match_counts[0] == 0
    viewers, shown, ratings = np.array(Side.objects.values_list("member", "partner", "predicted_rating")).T
    viewers, shown = ids.searchsorted(viewers), ids.searchsorted(shown)
    assert np.bincount(np.bincount(viewers)).tolist() == round_.match_counts
    assert Notice.objects.count() == len(world)
    assert world.seeks[viewers, world.genders[shown]].all()
    vectors = load_vectors(Member.objects.all())
    assert ratings == pytest.approx((vectors.tastes.vectors[viewers] * vectors.shown[shown]).sum(1), abs=1e-4)
    margins = vectors.faces[shown] - vectors.mean_faces[world.genders[shown]]
    below_floor = (vectors.tastes.vectors[viewers] * margins).sum(1) < -1e-4
    matches = np.bincount(viewers)
    assert (np.minimum(matches[viewers], matches[shown])[below_floor] == 1).all()


def test_the_command_previews_and_runs_and_names_the_pools_when_asked_for_another(pool):
    with pytest.raises(CommandError, match="The pools are: Example University"):
        call_command("run_round", pool=["Elsewhere"])
    for arguments, matches in [(["--dry-run"], 0), (["--pool", " example university "], 1)]:
        call_command("run_round", *arguments, stdout=(output := StringIO()))
        assert ["Pairs", "1"] in map(str.split, output.getvalue().splitlines())
        assert Match.objects.count() == matches


@pytest.mark.parametrize("leavers", [[0], [1], [0, 1]])
@pytest.mark.parametrize("leave", [unmatch, block])
def test_only_a_block_keeps_two_mailboxes_apart_after_erasing_and_rejoining(
    community, member, partner, mutual_match, leave, leavers
):
    leave(side=member.sides.get())
    both = [member, partner]
    for n in leavers:
        erase_for_member(admin=make_staff(), member=both[n], note="")
        both[n] = make_member(community, gender=both[n].gender, email=both[n].email.replace("@", "+2@"))
    make_ready(*both)
    assert pairs_of(run_round(pool=community.pool)) == (set() if leave is block else {pair(*both)})

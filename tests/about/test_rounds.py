"""Rounds keep the two rules, and prefer those who share something once answers say that it matters."""

import pytest

from about.editing import update_about
from about.models import Pick, Topic
from matching.models.rounds import Schedule
from matching.rounds.running import run_round
from tests.about.test_learning import plant_history
from tests.factories import make_member
from tests.matching.pools import make_ready, pair, pairs_of
from tests.matching.rated import make_crowd


@pytest.mark.parametrize(
    ("part", "hers", "fitting", "clashing"),
    [
        ("looking_for", ["relationship", "friends"], [["friends", "casual"], ["any"], []], ["casual"]),
        ("languages", ["en", "zu"], [["zu", "de"], ["en"], []], ["de", "yo"]),
    ],
)
def test_where_both_have_said_they_must_overlap(community, member, part, hers, fitting, clashing):
    *suited, unsuited = men = [make_member(community, f"Man {n}", gender="man") for n in range(4)]
    make_ready(member)
    make_ready(*men)
    Schedule.objects.update(matches_each=5)
    for one, said in zip([member, *men], [hers, *fitting, clashing], strict=True):
        update_about(member=one, **{part: said})
    assert pairs_of(run_round(pool=community.pool)) == {pair(member, man) for man in suited}
    assert unsuited.left_out.reason == "no_common_ground"


@pytest.mark.parametrize("planted", [0, 1])
def test_what_is_shared_raises_the_chance_of_a_yes_only_if_answers_say_so(community, planted):
    plant_history(make_crowd(community, 30), planted)
    # Namesakes have one face, and each of these rates alike, so only their interests tell them apart.
    women, men = ([make_member(community, gender=gender) for _ in range(2)] for gender in ["woman", "man"])
    interests = Topic.objects.filter(kind="interest")
    for one, topics in zip([*women, *men], [interests[:3], interests[3:6]] * 2, strict=True):
        make_ready(one)
        Pick.objects.bulk_create(Pick(member=one, topic=topic) for topic in topics)
    assert len(pairs_of(run_round(pool=community.pool))) == 4
    chances = dict(women[0].sides.values_list("partner", "predicted_chance"))
    alike, unlike = (chances[man.pk] for man in men)
    assert alike > 1.1 * unlike if planted else alike == pytest.approx(unlike)

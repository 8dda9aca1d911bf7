import numpy as np

from benchmarks.taste import RatedSet, run_split
from matching.maths.simulation import World, draw_ratings


def test_the_benchmark_runs_where_each_rater_saw_only_fifty_faces_of_one_gender():
    world = World(100)
    ratings = draw_ratings(world.true_ratings(slice(None), world.z), np.random.default_rng(0))
    rated = RatedSet(
        world.contours, world.genders, np.where(world.genders[:, None] != world.genders, ratings, 0)
    )
    figures = run_split(rated, np.arange(80), np.arange(80, 100), tested=4, lasso_counts=(80,), seed=0)
    assert np.isfinite(list(figures.values())).all()
    assert figures["most_ratings"] == 40
    assert figures["mkq_r_80"] == figures["mkq_r_40"] > figures["crowd_r_40"]

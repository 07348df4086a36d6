import numpy as np
import pytest
from scipy.stats import norm

from infocap_core.space.geometry import unit
from infocap_core.space.perception import (
    Observer,
    Staircase,
    distinctiveness,
    equally_distinctive,
    measure_jnds,
)
from tests.support.gestures import refusal


def test_a_staircase_falls_at_once_until_it_turns_and_then_after_three():
    staircase, levels = Staircase(10, 1), []
    for answer in "yyn" + "yyy" + "yyn" + "n":
        staircase.record(answer == "y")
        levels.append(staircase.level)
    assert levels == pytest.approx([9.26, 8.52, 9.52, 9.52, 9.52, 8.78, 8.78, 8.78, 9.78, 10.78])
    assert staircase.turns == pytest.approx([8.52, 9.52, 8.78])
    assert staircase.threshold == pytest.approx(8.78)


def test_staircases_find_where_a_simulated_observer_is_83_percent_right():
    rng, noise = np.random.default_rng(0), np.geomspace(0.5, 8, 10)
    observer = Observer(noise, rng)
    runs = [measure_jnds(observer.tells_apart, 3 * noise, noise / 2, rng) for _ in range(10)]
    right = norm.cdf(np.array(runs) / 2 / noise)
    assert right.mean() == pytest.approx(0.83, abs=0.02)
    assert np.mean(runs, axis=0) == pytest.approx(2 * norm.ppf(0.83) * noise, rel=0.25)


def test_a_staircase_that_never_turns_measures_nothing():
    rng = np.random.default_rng(0)
    error = refusal(measure_jnds, lambda position: True, np.ones(2), np.ones(2), rng)
    assert error.code == "unsettled_staircase"


def test_equalising_keeps_directions_and_the_mean_length():
    positions, jnds = np.random.default_rng(0).normal(size=(8, 10)), np.arange(1, 11)
    equal = equally_distinctive(positions, jnds)
    assert np.ptp(distinctiveness(equal, jnds)) == pytest.approx(0, abs=1e-12)
    assert unit(equal) == pytest.approx(unit(positions))
    assert np.linalg.norm(equal, axis=1).mean() == pytest.approx(
        np.linalg.norm(positions, axis=1).mean()
    )


def test_accuracy_between_two_opposites_is_the_normal_curve():
    observer = Observer(np.array([2.0, 5.0]), np.random.default_rng(0))
    opposites, levels = np.array([[2.0, 0], [-2, 0]]), [0, 1, 2.4]
    accuracy = observer.accuracy(opposites, levels=levels, showings=5000)
    assert accuracy == pytest.approx(norm.cdf(levels), abs=0.02)


def test_a_stranger_is_right_only_when_answered_as_other():
    observer, people = Observer(np.full(4, 0.01), np.random.default_rng(0)), np.eye(4)
    assert observer.accuracy(people[:2], people[2:], 45) == pytest.approx(1)
    assert observer.accuracy(people[:2], people[2:]) == pytest.approx(0.5)

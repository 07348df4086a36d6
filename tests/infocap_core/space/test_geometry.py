import numpy as np
import pytest

from infocap_core.space.geometry import angles_deg, attribute_axis, equiangular, rotated, unit
from tests.support.gestures import refusal


@pytest.mark.parametrize("degrees", [0, 10, 70, 135])
def test_a_rotation_keeps_the_length_and_the_plane(degrees):
    position, towards = np.random.default_rng(degrees).normal(size=(2, 10))
    turned = rotated(position, towards, degrees)
    assert np.linalg.norm(turned) == pytest.approx(np.linalg.norm(position))
    assert angles_deg(turned, position) == pytest.approx(degrees, abs=1e-5)
    assert np.linalg.matrix_rank([position, towards, turned]) == 2
    assert rotated(np.array([2.0, 0]), np.array([5.0, 1]), 90) == pytest.approx([0, 2])


@pytest.mark.parametrize(
    ("count", "along", "degrees"), [(4, 1.3, 82.9), (4, -1.3, 82.9), (4, 0.5, 90), (9, 0, 90)]
)
def test_random_positions_lie_at_the_widest_equal_angle(count, along, degrees):
    rng = np.random.default_rng(0)
    axis = 3 * unit(rng.normal(size=10))
    positions = equiangular(count, axis, along, 1.8, rng)
    assert positions @ axis == pytest.approx(9 * along, abs=1e-9)
    assert np.linalg.norm(positions - along * axis, axis=1) == pytest.approx(3 * 1.8)
    pairs = angles_deg(positions, positions)[np.triu_indices(count, 1)]
    assert pairs == pytest.approx(degrees, abs=0.01)
    assert refusal(equiangular, 10, axis, along, 1.8, rng).code == "invalid_option"


def test_an_axis_discounts_what_varies_within_each_side():
    rng = np.random.default_rng(0)
    sides = np.arange(4000) % 2 == 0
    positions = rng.normal(size=(4000, 3)) * [1, 3, 1] + np.outer(sides, [2, 2, 0])
    axis = attribute_axis(positions, sides)
    assert angles_deg(axis, np.array([1, 1 / 9, 0])) < 3
    assert np.std(positions @ unit(axis)) == pytest.approx(np.linalg.norm(axis))
    assert refusal(attribute_axis, positions[:3], sides[:3]).code == "invalid_label"

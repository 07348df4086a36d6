import numpy as np
import pytest

from benchmarks.inputs import drawings
from infocap_core import Trace
from infocap_core.alignment.dtw import coarsen
from infocap_core.matching.components import COARSENESS, COMPONENTS, Components, pca_basis
from infocap_core.matching.sharing import shared
from infocap_core.signal.bands import bands
from infocap_core.signal.movement import movements
from infocap_core.signal.pacing import paced
from infocap_core.synthesis import Writer

FRAMES = 300


def components(scores):
    scores, even = scores.astype(np.float32), np.full(FRAMES, 1 / FRAMES, np.float32)
    progress = np.linspace(0, 1, FRAMES, dtype=np.float32)
    return Components(scores, coarsen(scores, COARSENESS), even, progress)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("noise", [0, 0.1, 0.4])
def test_the_bits_are_those_of_a_gaussian_channel(seed, noise):
    signal, unrelated = np.random.default_rng(seed).normal(size=(2, FRAMES, COMPONENTS))
    bits, left_over = shared(components(signal), components(signal + np.sqrt(noise) * unrelated))
    assert bits == pytest.approx(np.log2(1 + 1 / (noise + 0.15)) / 2, rel=0.05)
    assert left_over == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("end", [1, -1])
def test_what_is_left_over_is_the_missing_share(seed, end):
    signal = np.random.default_rng(seed).normal(size=(FRAMES // 5, COMPONENTS)).repeat(5, axis=0)
    cut = signal[::end][np.linspace(0, 0.8 * (FRAMES - 1), FRAMES).round().astype(int)][::end]
    for pair in ((signal, cut), (cut, signal)):
        assert shared(*map(components, pair))[1] == pytest.approx(0.2, abs=0.05)


@pytest.mark.parametrize("writer", [Writer(1), Writer(2, fingers=3), Writer(3, "leap")])
def test_bands_and_components_have_unit_power_and_know_no_place_or_size(writer):
    drawing = writer.draw()
    moved = drawings.changed(drawings.scaled(drawing, 0.8), lambda c: {"x": c["x"] + 500})
    pair = movements([Trace.from_dict(drawing), Trace.from_dict(moved)])
    turn = np.eye(pair[0].positions.shape[2])
    positions, weights = paced(pair[0], FRAMES)
    channels = bands(positions, pair[0].fingers, turn, weights)
    assert channels @ weights == pytest.approx(np.zeros(len(channels)), abs=1e-4)
    assert (channels**2 @ weights).mean() == pytest.approx(1, abs=1e-4)
    basis = pca_basis(pair, [turn, turn], FRAMES)
    assert basis @ basis.T == pytest.approx(np.eye(COMPONENTS), abs=1e-5)
    own, other = (Components.of(each, turn, basis, FRAMES).scores for each in pair)
    assert (own**2).mean() == pytest.approx(1, abs=1e-4)
    assert own == pytest.approx(other, abs=0.01)

import sys

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from infocap_core import throughput
from infocap_core.information.pca import _completed, _expected_covariance
from infocap_core.information.residuals import ar2_residuals
from tests.support.gestures import refusal


def on_a_manifold(frames=300, dimensions=2, features=12):
    """A movement, its repeat and another, as curved functions of a few hidden ones."""
    rng = np.random.default_rng(0)
    hidden, slip, other = gaussian_filter1d(rng.normal(size=(3, frames, dimensions)), 8, axis=1)
    mixing = rng.normal(size=(dimensions, features)) / hidden.std() / dimensions**0.5
    noises = 0.02 * gaussian_filter1d(rng.normal(size=(3, frames, features)), 8, axis=1)
    return np.tanh(np.array([hidden, hidden + 0.3 * slip, other]) @ mixing) + noises


A, B, OTHER = on_a_manifold()


def hidden(values, share, seed):
    return np.where(np.random.default_rng(seed).random(values.shape) < share, np.nan, values)


def test_ppca_of_complete_frames_is_pca():
    assert throughput(A, B, reduction="ppca").bps == throughput(A, B).bps


def test_ppca_keeps_most_of_the_throughput_through_gaps_and_invents_none():
    a, b, other = A.copy(), B.copy(), OTHER.copy()
    a[40:90, :2] = b[150:200, 5:7] = other[40:90, :2] = a[250:260] = np.nan
    result = throughput(a, b, alignment="none", reduction="ppca")
    assert result.bps == pytest.approx(throughput(A, B, alignment="none").bps, rel=0.25)
    assert result.frames == 298 - 12
    assert throughput(a, other, alignment="none", reduction="ppca").bps < result.bps / 10


def test_ppca_aligns_through_scattered_gaps_and_ignores_an_empty_feature():
    a, b = hidden(A, 0.05, 1), hidden(B, 0.05, 2)
    result = throughput(a, b, reduction="ppca")
    assert result.bps > throughput(A, B).bps / 2
    padded = (np.c_[side, np.full(len(side), np.nan)] for side in (a, b))
    assert throughput(*padded, reduction="ppca").bps == result.bps
    masked = (np.ma.array(np.nan_to_num(side), mask=np.isnan(side)) for side in (a, b))
    assert throughput(*masked, reduction="ppca").bps == result.bps


def test_gaps_are_refused_elsewhere_with_advice_and_infinity_everywhere():
    assert "ppca" in str(refusal(throughput, hidden(A, 0.05, 1), B))
    for a in (np.where(A > 0.9, np.inf, A), np.where(np.arange(300)[:, None] % 2, np.nan, A)):
        assert refusal(throughput, a, B, reduction="ppca").code == "invalid_sequence"


def test_a_gap_takes_no_part_in_the_autoregression():
    x = hidden(A[:, :1], 0.1, 3)
    design = np.c_[np.ones(298), x[1:-1], x[:-2], x[2:]]
    known = ~np.isnan(design).any(axis=1)
    fit = np.linalg.lstsq(design[known, :3], design[known, 3])[0]
    expected = design[:, 3] - design[:, :3] @ fit
    assert ar2_residuals(x)[:, 0] == pytest.approx(expected, abs=1e-9, nan_ok=True)


@pytest.mark.parametrize("seed", range(4))
def test_a_missing_value_gets_its_gaussian_expectation(seed):
    rng = np.random.default_rng(seed)
    covariance, frames = np.cov(rng.normal(size=(5, 9))), hidden(rng.normal(size=(40, 5)), 0.3, 9)
    completed, doubt = _completed(frames, np.linalg.inv(covariance))
    for frame, got in zip(frames, completed, strict=True):
        lost, seen = np.isnan(frame), ~np.isnan(frame)
        slope = covariance[lost][:, seen] @ np.linalg.inv(covariance[seen][:, seen])
        assert got[lost] == pytest.approx(slope @ frame[seen])
        doubt[np.ix_(lost, lost)] -= covariance[lost][:, lost] - slope @ covariance[seen][:, lost]
    assert doubt == pytest.approx(0, abs=1e-9)


def test_em_recovers_a_covariance_from_frames_that_miss_a_third():
    rng = np.random.default_rng(0)
    frames = rng.normal(size=(3000, 2)) @ rng.normal(size=(2, 8)) + rng.normal(0, 0.2, (3000, 8))
    frames /= frames.std(axis=0)
    found = _expected_covariance(hidden(frames, 0.33, 1))
    assert found == pytest.approx(np.cov(frames.T), abs=0.05)


def test_gplvm_finds_the_hidden_dimensions_and_tells_a_repeat_from_another_movement():
    result = throughput(A, B, alignment="none", reduction="gplvm")
    assert len(result.bits_per_feature) == 2
    assert result.bps > 10 * abs(throughput(A, OTHER, alignment="none", reduction="gplvm").bps)


def test_gplvm_repeats_exactly_and_leaves_numpys_global_generator_alone():
    state = np.random.get_state()[1].copy()  # noqa: NPY002
    first, again = (throughput(A[:60], B[:60], reduction="gplvm").bps for _ in range(2))
    assert first == again
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


@pytest.mark.parametrize("cut", [np.s_[:8], np.s_[:50, :1], np.s_[:50, [0, 0, 0]]])
def test_gplvm_takes_few_frames_and_few_features(cut):
    assert np.isfinite(throughput(A[cut], B[cut], alignment="none", reduction="gplvm").bps)


def test_gplvm_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "GPy", None)
    assert refusal(throughput, A, B, reduction="gplvm").code == "missing_extra"

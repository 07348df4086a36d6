import gzip
import json

import numpy as np
import pytest

from benchmarks.measuring import DATA
from infocap_core import throughput
from infocap_core.information.residuals import ar2_residuals
from infocap_core.motion import Motion
from tests.support.gestures import refusal


def repeats(correlation, frames=300, features=3, seed=0):
    """Two random walks whose steps have the given correlation."""
    steps, noise = np.random.default_rng(seed).normal(size=(2, frames, features))
    other = correlation * steps + np.sqrt(1 - correlation**2) * noise
    return steps.cumsum(axis=0), other.cumsum(axis=0)


A, B = repeats(0.9)


@pytest.mark.public_data
@pytest.mark.parametrize("reduction", ["none", "pca"])
def test_throughput_matches_its_authors_programs(reduction):
    # The R functions of amodig/InfoCap, along given paths.
    with gzip.open(DATA / "reference" / "throughput.json.gz") as file:
        pairs = json.load(file)
    results = [throughput(p["a"], p["b"], p["fps"], p["path"], reduction) for p in pairs]
    assert [r.bps for r in results] == pytest.approx([p["bps"][reduction] for p in pairs], abs=1e-4)
    assert [r.frames for r in results] == [pair["frames"] for pair in pairs]


@pytest.mark.parametrize("correlation", [0, 0.5, 0.95])
def test_throughput_is_the_rate_of_a_gaussian_channel(correlation):
    result = throughput(*repeats(correlation, 20_000), fps=100, alignment="none", reduction="none")
    assert result.bps == pytest.approx(-3 * 100 * np.log2(1 - correlation**2) / 2, 0.04, 0.1)


def test_residuals_are_those_of_a_least_squares_fit():
    for feature, residuals in zip(A.T, ar2_residuals(A).T, strict=True):
        design = np.c_[np.ones(len(feature) - 2), feature[1:-1], feature[:-2]]
        fitted = design @ np.linalg.lstsq(design, feature[2:])[0]
        assert residuals == pytest.approx(feature[2:] - fitted, abs=1e-9)


def test_units_origins_and_constant_features_change_nothing():
    padded = [np.c_[1000 * side + 5e4, np.ones(len(side))] for side in (A, B)]
    assert throughput(*padded).bps == pytest.approx(throughput(A, B).bps, rel=1e-6)


def test_a_feature_that_its_past_predicts_exactly_adds_no_information():
    clock = np.arange(len(A)) / 120
    with_clock = throughput(np.c_[A, clock], np.c_[B, clock], alignment="none", reduction="none")
    assert with_clock.bits_per_feature[-1] == pytest.approx(-0.5 / np.log(2))


def test_pca_counts_a_copied_feature_once():
    once, thrice = (
        throughput(np.tile(A[:, :1], n), np.tile(B[:, :1], n), alignment="none").bps for n in (1, 3)
    )
    assert thrice == pytest.approx(once)


@pytest.mark.parametrize(
    ("a", "b", "options", "code"),
    [
        (A, A, {}, "identical_sequences"),
        (A, np.ones_like(B), {}, "no_movement"),
        (A, B[:, :2], {}, "invalid_sequence"),
        (A[:4], B, {}, "invalid_sequence"),
        (np.where(A > 5, np.nan, A), B, {}, "invalid_sequence"),
        ([[1, 2], [3]], B, {}, "invalid_sequence"),
        ([[10**400] * 3] * 9, B, {}, "invalid_sequence"),
        (A, B, {"fps": "60"}, "invalid_option"),
        (A, B, {"fps": 0}, "invalid_option"),
        (A, B, {"fps": float("nan")}, "invalid_option"),
        (A, B, {"alignment": "fast"}, "invalid_option"),
        (A, B, {"reduction": "ica"}, "invalid_option"),
        (A, B, {"alignment": [[0, 0], [300, 1]]}, "invalid_path"),
        (A, B, {"alignment": [[5, 5], [4, 6]]}, "invalid_path"),
        (A, B, {"alignment": [[0.5, 0]]}, "invalid_path"),
        (A, B, {"alignment": [[0, 0], [1, 1], [2, 2]]}, "invalid_sequence"),
    ],
)
def test_bad_input_is_a_named_refusal(a, b, options, code):
    assert refusal(throughput, a, b, **options).code == code


def test_a_motions_own_rate_is_used_and_never_contradicted():
    a, b = (Motion(side, 30.0, ("x", "y", "z")) for side in (A, B))
    assert throughput(a, b).bps == throughput(A, b).bps == throughput(A, B, 30).bps
    assert throughput(a, b.resampled(60)).fps == 30
    assert refusal(throughput, a, b, 120).code == "invalid_option"


def test_motions_are_matched_by_the_names_of_their_features():
    a, b = Motion(A, 120.0, ("x", "y", "z")), Motion(B[:, ::-1], 120.0, ("z", "y", "x"))
    assert throughput(a, b).bps == pytest.approx(throughput(A, B).bps)

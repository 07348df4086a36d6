import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.signal import butter, sosfiltfilt

from infocap_core.signal.filters import butterworth, derivative, smooth
from infocap_core.signal.strokes import Stroke, Strokes, resample


@pytest.mark.parametrize("seed", range(10))
def test_the_kernels_match_their_definitions(seed):
    rng = np.random.default_rng(seed)
    frames, sigma = rng.normal(size=(rng.integers(16, 90), rng.integers(1, 7))), rng.uniform(0.5, 4)
    expected = gaussian_filter1d(frames, sigma, 0, mode="nearest", radius=int(3 * sigma) + 1)
    assert smooth(frames, sigma) == pytest.approx(expected)
    assert derivative(frames) == pytest.approx(np.gradient(frames, axis=0))


@pytest.mark.parametrize(("count", "pad"), [(2, 9), (8, 9), (200, 9), (200, 60), (200, 0)])
@pytest.mark.parametrize("rate_hz", [15, 120, 1000])
def test_butterworth_is_scipys_filter(count, pad, rate_hz):
    frames = np.random.default_rng(count).normal(size=(count, 2, 3)).cumsum(axis=0)
    sections = butter(2, 7, fs=rate_hz, output="sos")
    expected = sosfiltfilt(sections, frames, axis=0, padlen=min(pad, count - 1))
    assert butterworth(frames, 7, rate_hz, pad) == pytest.approx(expected, abs=1e-9)


def test_a_slow_sensors_curve_is_followed_closely():
    t_ms = np.arange(0, 1001, 25.0)
    strokes = Strokes.joined([Stroke(t_ms, np.sin([t_ms / 50]))])
    positions, _, _ = resample(*strokes, 10.0, 2, 999, rests=True)
    assert positions[3:-3, 0] == pytest.approx(np.sin(np.arange(101) / 5)[3:-3], abs=0.003)


def test_a_lift_is_bridged_with_a_line_and_kept_to_half_a_second():
    t_ms = np.arange(0, 101, 10.0)
    strokes = [Stroke(t_ms, np.zeros((1, 11))), Stroke(t_ms + 9000, np.full((1, 11), 50.0))]
    positions, contact, _ = resample(*Strokes.joined(strokes), 10.0, 2, 999, rests=True)
    assert positions[10:61, 0] == pytest.approx(np.arange(51))
    assert len(contact) == 71
    assert not contact[11:60].any()

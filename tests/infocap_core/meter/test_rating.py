import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from benchmarks.inputs import drawings
from infocap_core import InfocapError, strength
from infocap_core.meter.advice import ADVICE
from infocap_core.synthesis import Writer
from tests.support import gestures
from tests.support.gestures import refusal, samples, touch, traces

ALONG = np.linspace(0, 1, 400)
CIRCLE = 100 * np.exp(2j * np.pi * ALONG)


def wander(seed, size, smoothness=12):
    x, y = gaussian_filter1d(np.random.default_rng(seed).normal(size=(2, 400)), smoothness)
    return (x + 1j * y) * size / np.hypot(x.std(), y.std())


def through(*corners):
    return np.interp(ALONG * (len(corners) - 1), range(len(corners)), corners)


def by_hand(*paths, count=5, duration_ms=3000):
    """Each finger's path, drawn several times with a little unsteadiness."""
    return traces(
        touch(*(p + wander([n, k], 3) for k, p in enumerate(paths)), duration_ms=duration_ms)
        for n in range(count)
    )


STAR = through(*(100 * np.exp(2j * np.pi * (2 * np.arange(6) / 5 - 0.25))))
SHAPES = {
    "a circle": CIRCLE * 1j,
    "a triangle": through(0, 100 + 170j, -100 + 170j, 0),
    "a star": STAR,
    "a spiral": (0.2 + ALONG) * 100 * np.exp(5j * np.pi * ALONG),
    "a tick": through(0, 50 + 70j, 200 - 130j),
    "the letter Z": through(0, 150, 200j, 150 + 200j),
    "the letter M": through(200j, 20, 100 + 120j, 180, 200 + 200j),
    "an unlock pattern": 100 * through(0, 2, 2 + 1j, 1j, 2j, 2 + 2j),
}


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("count", [1, 5])
def test_a_common_shape_is_weak_and_named(name, count):
    rating = strength(by_hand(SHAPES[name], count=count))
    assert rating.score <= 1
    assert rating.findings[0] == "common_shape"
    assert name in rating.warning


@pytest.mark.parametrize("plane", ["xy", "xz", "zy"])
def test_a_common_shape_is_known_in_any_plane_of_the_air(plane):
    (track,) = touch(STAR + wander(0, 3))["tracks"]
    axes = dict.fromkeys("xyz", 200 + wander(1, 5).real) | {
        plane[0]: track["x"],
        plane[1]: -track["y"],
    }
    drawing = {"sensor": "leap", "tracks": [{"name": "index", "t": track["t"]} | axes]}
    assert "a star" in strength(traces([drawing])).warning


ARC = 300 * ALONG + 60j * np.sin(5 * ALONG)
TRAPS = {
    "a circle ten times": (
        by_hand(100 * np.exp(20j * np.pi * ALONG), duration_ms=7000),
        "repeated_motif",
    ),
    "a star three times": (by_hand(np.tile(STAR, 3)[::3]), "repeated_motif"),
    "a star and back": (by_hand(np.r_[STAR, STAR[::-1]][::2]), "repeated_motif"),
    "three circles and back": (
        by_hand(100 * np.exp(6j * np.pi * abs(2 * ALONG - 1))),
        "repeated_motif",
    ),
    "a nine-point star": (
        by_hand(through(*(150 * np.exp(2j * np.pi * 4 * np.arange(10) / 9)))),
        "repeated_motif",
    ),
    "a very slow line": (by_hand(400 * ALONG + 0j, duration_ms=40_000), "too_short"),
    "unrelated scribbles": (traces(touch(wander(n, 100, 6)) for n in range(5)), "not_repeatable"),
    "unrelated signatures": (traces(Writer(n).draw() for n in range(5)), "not_repeatable"),
    "four parallel fingers": (by_hand(*(ARC + 70j * k for k in range(4))), "copied_fingers"),
    "mirrored fingers": (by_hand(STAR + 150, -STAR.conj() - 150), "copied_fingers"),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_what_only_looks_rich_is_weak_with_its_reason(trap):
    drawn, finding = TRAPS[trap]
    rating = strength(drawn)
    assert rating.score <= 1
    assert ADVICE[finding].suggestion == rating.suggestions[rating.findings.index(finding)]


@pytest.mark.parametrize("writer", [Writer(1), Writer(3, strokes=4), Writer(4, "leap")])
def test_a_signature_is_strong_and_one_sample_is_provisional(writer):
    first, several = strength(samples(writer, 1)), strength(samples(writer))
    assert (first.provisional, first.throughput_bps) == (True, None)
    assert not several.provisional
    assert several.throughput_bps > 0
    assert min(first.score, several.score) >= 2
    assert (several.warning, several.suggestions, several.findings) == ("", (), ())


def test_bits_grow_with_length_with_steadiness_and_with_fingers_of_their_own():
    short, usual, long = (strength(samples(Writer(1, impulses=n))).bits for n in (6, 14, 30))
    assert short < usual < long
    sloppy = strength(traces(map(Writer(1, impulses=14).forge, range(5)))).bits
    assert sloppy < usual < 0.7 * strength(samples(Writer(1, impulses=14, fingers=2))).bits


def test_one_sloppy_sample_among_five_costs_little():
    writer = Writer(1, impulses=14)
    mixed = [*samples(writer, 4), *traces([writer.forge(0)])]
    assert strength(mixed).bits == pytest.approx(strength(samples(writer)).bits, rel=0.1)


@pytest.mark.parametrize("writer", [Writer(1), Writer(3, strokes=1), Writer(4, "leap")])
@pytest.mark.parametrize("count", [1, 5])
def test_rate_pace_jitter_and_pressure_buy_no_bits(writer, count):
    def bits(change=lambda drawing: drawing, rate_hz=120):
        return strength(traces(change(writer.draw(n, rate_hz)) for n in range(count))).bits

    assert [bits(rate_hz=60), bits(rate_hz=240)] == pytest.approx([bits()] * 2, rel=0.1)
    assert bits(lambda d: drawings.retimed(d, lambda t: 2 * t)) < 1.1 * bits()
    assert bits(lambda d: drawings.jittered(d, 2)) < 1.1 * bits()
    assert bits(lambda d: drawings.changed(d, lambda c: {"pressure": c["t"] * 0 + 0.5})) == bits()
    assert bits(lambda d: drawings.scaled(d, 1.7)) == pytest.approx(bits(), rel=0.01)


@pytest.mark.parametrize(("sensor", "axes"), [("touch", "xy"), ("leap", "xyz")])
@pytest.mark.parametrize(("rate_hz", "duration_ms"), [(60, 2500), (120, 500), (240, 40_000)])
def test_the_jitter_of_a_still_finger_is_no_gesture(sensor, axes, rate_hz, duration_ms):
    t = np.arange(0, duration_ms, 1000 / rate_hz)
    noise = np.random.default_rng(0).normal(200, 0.3, (len(axes), len(t)))
    track = {"name": "index", "t": t} | dict(zip(axes, noise, strict=True))
    rating = strength(traces([{"sensor": sensor, "tracks": [track]}]))
    assert (rating.score, rating.findings) == (0, ("too_short",))


def test_copies_of_a_sample_are_rated_as_one():
    first, second = samples(Writer(1), 2)
    (moved,) = traces([drawings.scaled(first.to_dict(), 1.1)])
    assert strength([first] * 5) == strength([first, moved]) == strength([first])
    assert strength([first, first, second, second, moved]) == strength([first, second])


@pytest.mark.parametrize("count", [0, 11])
def test_one_to_ten_samples_are_needed(count):
    assert refusal(strength, samples(Writer(1), count)).code == "sample_count"


def real_scores(corpus):
    for drawn in gestures.real_accounts(corpus):
        try:
            yield strength(drawn[: 3 if len(drawn) <= 5 else 5]).score
        except InfocapError:
            yield 0


@pytest.mark.public_data
@pytest.mark.parametrize("corpus", ["dollar1", "mmg_phone", "madlab_digits"])
def test_real_shapes_and_digits_are_weak(corpus):
    assert np.mean([score <= 1 for score in real_scores(corpus)]) >= 0.95


@pytest.mark.public_data
@pytest.mark.parametrize("corpus", ["svc2004_task2", "airsig", "biotouch"])
def test_real_signatures_and_words_pass(corpus):
    assert np.mean([score >= 2 for score in real_scores(corpus)]) >= 0.85


@pytest.mark.parametrize("impulses", [60, 200, 380])
def test_a_long_line_of_writing_is_not_taken_for_a_line(impulses):
    assert strength(samples(Writer(31, impulses=impulses), 3)).score >= 2

"""Writes a gesture as other programs would."""

import base64
from pathlib import Path

import pytest

from infocap_core.errors import InfocapError
from infocap_core.synthesis import Writer

TOUCH = Writer(1).draw()
AIR = Writer(2, "leap").draw()
CHECKOUT = Path(__file__).resolve().parents[3]
MANUAL = (CHECKOUT / "docs" / "formats.md").read_text("utf-8")


def refusal(read, source) -> InfocapError:
    with pytest.raises(InfocapError) as caught:
        read(source)
    return caught.value


def rows_of(track, fields="txy"):
    return list(zip(*(track[field] for field in fields), strict=True))


def pad_strokes(trace, **extra):
    return [
        [{"time": t, "x": x, "y": y, **extra} for t, x, y in rows_of(track)]
        for track in trace["tracks"]
    ]


def leap_frames(trace=AIR, hand_id=7, side="right", shift_mm=0.0):
    times = trace["tracks"][0]["t"]
    points = [
        [[x + shift_mm, y, z] for x, y, z in rows_of(track, "xyz")] for track in trace["tracks"]
    ]
    return [
        {
            "timestamp": round(t * 1000),
            "hands": [{"id": hand_id, "type": side, "palmPosition": palm, "wrist": wrist}],
            "pointables": [
                {
                    "id": 10 * hand_id + 1,
                    "handId": hand_id,
                    "type": 1,
                    "btipPosition": tip,
                    "tipPosition": palm,
                }
            ],
        }
        for t, tip, palm, wrist in zip(times, *points, strict=True)
    ]


def playback(frames):
    hand = ["wrist", "id", "type", "palmPosition"]
    finger = ["id", "handId", "btipPosition", "tipPosition"]
    layout = [
        {"pointables": [finger]},
        {"interactionBox": ["size"]},
        "timestamp",
        {"hands": [hand]},
    ]
    packed = [
        [
            [[pointable[key] for key in finger] for pointable in frame["pointables"]],
            [[1, 1, 1]],
            frame["timestamp"],
            [[seen[key] for key in hand] for seen in frame["hands"]],
        ]
        for frame in frames
    ]
    return {"metadata": {"formatVersion": 2, "frames": 1}, "frames": [layout, *packed]}


def lz_stream(numbers):
    """Base64 for (value, width) pairs, each written from its lowest bit."""
    bits = "".join(f"{value:0{width}b}"[::-1] for value, width in numbers)
    bits += "0" * (-len(bits) % 8)
    return base64.b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode()


def lz_compress(text):
    """LZString's base64 form of ASCII text, as plainly as it can be written."""
    codes, numbers, size, start, previous = {}, [], 3, 0, ""
    while start < len(text):
        end = start + 1
        while end < len(text) and text[start : end + 1] in codes:
            end += 1
        phrase = text[start:end]
        if phrase in codes:
            numbers.append((codes[phrase], size.bit_length()))
        else:
            numbers += [(0, size.bit_length()), (ord(phrase), 8)]
            codes[phrase], size = size, size + 1
        if previous:
            codes[previous + phrase[0]], size = size, size + 1
        start, previous = end, phrase
    return lz_stream([*numbers, (2, size.bit_length())])

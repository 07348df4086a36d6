"""C3D files: their markers, without the model outputs stored among them."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from infocap_core.errors import InfocapError
from infocap_core.extras import needs_extra
from infocap_core.formats.motion.bounds import stated_fps
from infocap_core.formats.motion.markers import METRES_PER_UNIT, coordinates, distinct, lose_zeros
from infocap_core.formats.motion.model import Motion

_OUTPUT_LISTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS", "MODELED_MARKERS")
# Outputs that a file fails to list, and points that nobody labelled.
_NOT_A_MARKER = re.compile(r".*(Angles?|Force|Moment|Power|GRF)|CentreOfMass.*|\*\d+|")
# Plug-in Gait gives each bone an origin and three points along its axes.
_BONE_POINTS = "OALP"


def is_c3d(content: bytes) -> bool:
    return len(content) > 512 and content[1] == 0x50 and b"\0" in content[:24] and content[0] > 0


def motion_from_c3d(content: bytes) -> Motion:
    with needs_extra("mocap"):
        import ezc3d

    with TemporaryDirectory() as folder:
        path = Path(folder, "points.c3d")
        path.write_bytes(content)
        try:
            c3d = ezc3d.c3d(str(path))
        except (OSError, ValueError, RuntimeError, IndexError) as error:
            raise InfocapError("malformed_file", f"The C3D file is damaged: {error}") from None
    point = c3d["parameters"]["POINT"]
    points = c3d["data"]["points"][:3].T
    labels = _texts(point, "LABELS")[: points.shape[1]]
    labels += [f"point{index + 1}" for index in range(len(labels), points.shape[1])]
    outputs = {label for name in _OUTPUT_LISTS for label in _texts(point, name)}
    for stem in {label[:-1] for label in labels}:
        if set(bone := [stem + axis for axis in _BONE_POINTS]) <= set(labels):
            outputs.update(bone)
    kept = [
        index
        for index, label in enumerate(labels)
        if label not in outputs and not _NOT_A_MARKER.fullmatch(label.rpartition(":")[2])
    ]
    if not kept:
        raise InfocapError("missing_column", "The C3D file has no labelled markers.")
    unit = "".join(_texts(point, "UNITS")[:1]).lower()
    points = np.ascontiguousarray(points[:, kept]) * METRES_PER_UNIT.get(unit, 1.0)
    lose_zeros(points)
    features = coordinates(distinct([labels[index] for index in kept]))
    fps = stated_fps(c3d["header"]["points"]["frame_rate"])
    return Motion(points.reshape(len(points), -1), fps, features)


def _texts(group: Any, name: str) -> list[str]:
    """A list of over 255 goes on in NAME2, NAME3 and so on."""
    parts = [group[key]["value"] for key in group if re.fullmatch(rf"{name}\d?", key)]
    return [str(text).strip().encode(errors="replace").decode() for part in parts for text in part]

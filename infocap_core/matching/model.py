"""The decision model: a small ONNX graph from evidence to one score scale for every user."""

import hashlib
import json
import math
import os
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from infocap_core.errors import InfocapError
from infocap_core.matching import model_v1
from infocap_core.matching.evidence import Evidence

# Read once, when onnxruntime is imported. A login must open no outbound connection.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Level = Literal["standard", "strict"]
LEVELS: tuple[Level, ...] = get_args(Level)
# Beside the levels: the score that teaches a template, the least that it may be against the
# enrolment alone, and the least of an attempt that its owner can confirm.
THRESHOLDS = (*LEVELS, "confident", "anchor", "near")
MAX_MODEL_BYTES = 1 << 20


class DecisionModel:
    """Scores evidence and holds the thresholds that were set on those scores."""

    def __init__(self, onnx: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(onnx, options, ["CPUExecutionProvider"])
            metadata = self._session.get_modelmeta().custom_metadata_map
            evidence, thresholds = metadata["evidence"], json.loads(metadata["thresholds"])
            self.judge: dict[str, Any] = json.loads(metadata.get("judge", "{}"))
            if evidence == model_v1.EVIDENCE:
                thresholds["near"] = thresholds["standard"] - model_v1.NEAR_UNDER_STANDARD
            self.thresholds = {name: float(thresholds[name]) for name in THRESHOLDS}
        except Exception:  # onnxruntime's errors share no narrower base.
            raise _invalid("This is not a decision model from `infocap calibrate`.") from None
        self._shift = 0.0
        if evidence == model_v1.EVIDENCE:
            today = self.shipped()
            self._shift = model_v1.shift(self.score, today.thresholds["standard"])
            self._session = today._session
        elif evidence != ",".join(Evidence._fields):
            raise _invalid(
                "This model was fitted on other evidence. Run `infocap calibrate` again."
            )
        if not np.isfinite(list(self.thresholds.values())).all():
            raise _invalid("This model's thresholds are not finite.")
        self.name = hashlib.sha256(onnx).hexdigest()[:12]

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "DecisionModel":
        """An operator's own model, as `infocap calibrate` wrote it."""
        try:
            with Path(path).open("rb") as file:
                return cls(file.read(MAX_MODEL_BYTES))
        except TypeError:
            raise _invalid(f"Expected a model's path, not {type(path).__name__}.") from None
        except OSError as error:
            raise _invalid(f"{path}: {error.strerror}.") from None
        except InfocapError as error:
            raise _invalid(f"{path}: {error}") from None

    @staticmethod
    @cache
    def shipped() -> "DecisionModel":
        return DecisionModel(files(__package__).joinpath("shipped.onnx").read_bytes())

    def threshold(self, level: Level) -> float:
        if level not in LEVELS:
            raise InfocapError("invalid_option", f"level must be one of {LEVELS}, not {level!r}.")
        return self.thresholds[level]

    def score(self, evidence: Sequence[float]) -> float:
        """Roughly the log odds of the owner against a forger."""
        row = np.array([evidence], np.float32)
        score: float = self._session.run(["score"], {"evidence": row})[0].item()
        if not math.isfinite(score):
            raise _invalid("The decision model gave a score that is not finite.")
        return score + self._shift


def _invalid(message: str) -> InfocapError:
    return InfocapError("invalid_model", message)

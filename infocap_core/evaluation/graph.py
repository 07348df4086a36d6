"""The decision model's judge, a logistic regression on the evidence, and its ONNX graph."""

import json
from dataclasses import asdict, dataclass

import numpy as np

from infocap_core.extras import needs_extra
from infocap_core.matching.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Judge:
    """Log odds of the owner against somebody who knows the shape."""

    weights: dict[str, float]
    intercept: float


def to_onnx(judge: Judge, thresholds: dict[str, float]) -> bytes:
    """The same arguments give the same bytes."""
    with needs_extra("calibrate"):
        from onnx import TensorProto, helper, numpy_helper

    weights = [[judge.weights[field]] for field in Evidence._fields]
    graph = helper.make_graph(
        [helper.make_node("Gemm", ["evidence", "weights", "intercept"], ["score"])],
        "decision",
        [helper.make_tensor_value_info("evidence", TensorProto.FLOAT, [None, len(weights)])],
        [helper.make_tensor_value_info("score", TensorProto.FLOAT, [None, 1])],
        [
            numpy_helper.from_array(np.array(weights, np.float32), "weights"),
            numpy_helper.from_array(np.array([judge.intercept], np.float32), "intercept"),
        ],
    )
    # Old enough for every onnxruntime that we support.
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    metadata = {
        "evidence": ",".join(Evidence._fields),
        "judge": json.dumps(asdict(judge)),
        "thresholds": json.dumps(thresholds),
    }
    helper.set_model_props(model, metadata)
    return bytes(model.SerializeToString())

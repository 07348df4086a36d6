"""The decision model's two judges, and their ONNX graph.

    score = forger(evidence) + ln sigmoid(stranger(evidence))

Each judge is a logistic regression. The stranger's rests on throughput alone, and vetoes whatever
shares too little with the template. The forger's then tells the owner from somebody who knows
the shape.
"""

import json
from dataclasses import asdict, dataclass

import numpy as np

from infocap_core.extras import needs_extra
from infocap_core.matching.profile import Evidence

STRANGER_EVIDENCE = ("information", "own_information")
FORGER_EVIDENCE = tuple(name for name in Evidence._fields if name not in STRANGER_EVIDENCE)


@dataclass(frozen=True, slots=True)
class Judge:
    """Log odds of the owner against one kind of impostor."""

    weights: dict[str, float]
    intercept: float


def to_onnx(judges: dict[str, Judge], thresholds: dict[str, float]) -> bytes:
    """`judges` has a "forger" and a "stranger". The same arguments give the same bytes."""
    with needs_extra("calibrate"):
        from onnx import TensorProto, helper, numpy_helper

    constants, nodes = [], []
    for name, judge in judges.items():
        weights = [[judge.weights.get(field, 0.0)] for field in Evidence._fields]
        constants += [
            numpy_helper.from_array(np.array(weights, np.float32), f"{name}_weights"),
            numpy_helper.from_array(np.array([judge.intercept], np.float32), f"{name}_intercept"),
        ]
        inputs = ["evidence", f"{name}_weights", f"{name}_intercept"]
        nodes.append(helper.make_node("Gemm", inputs, [name]))
    nodes += [
        helper.make_node("Neg", ["stranger"], ["doubt"]),
        helper.make_node("Softplus", ["doubt"], ["veto"]),
        helper.make_node("Sub", ["forger", "veto"], ["score"]),
    ]
    graph = helper.make_graph(
        nodes,
        "decision",
        [helper.make_tensor_value_info("evidence", TensorProto.FLOAT, [None, len(weights)])],
        [helper.make_tensor_value_info("score", TensorProto.FLOAT, [None, 1])],
        constants,
    )
    # Old enough for every onnxruntime that we support.
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    metadata = {
        "evidence": ",".join(Evidence._fields),
        "judges": json.dumps({name: asdict(judge) for name, judge in judges.items()}),
        "thresholds": json.dumps(thresholds),
    }
    helper.set_model_props(model, metadata)
    return bytes(model.SerializeToString())

import os
import subprocess
import sys

import numpy as np
import pytest

from infocap_core import DecisionModel
from infocap_core.evaluation.graph import Judge, to_onnx
from infocap_core.matching.evidence import Evidence
from infocap_core.synthesis import Writer
from tests.support.gestures import refusal, template_of, traces

SHIPPED = DecisionModel.shipped()
JUDGE = Judge(**SHIPPED.judge)


def test_the_graph_computes_its_formula():
    evidence = np.random.default_rng(0).normal(0, 3, size=(50, len(Evidence._fields)))
    expected = evidence @ [JUDGE.weights[name] for name in Evidence._fields] + JUDGE.intercept
    assert list(map(SHIPPED.score, evidence)) == pytest.approx(expected, abs=1e-3)


def test_another_model_judges_the_same_template(tmp_path):
    path = tmp_path / "model.onnx"
    path.write_bytes(to_onnx(JUDGE, SHIPPED.thresholds | {"standard": 50}))
    model, (attempt,) = DecisionModel.load(path), traces([Writer(1).draw(7)])
    match = template_of(Writer(1)).verify(attempt, model=model)
    assert (match.accepted, match.threshold, match.model) == (False, 50, model.name)
    assert model.name != SHIPPED.name
    assert template_of(Writer(1)).verify(attempt).accepted


@pytest.mark.parametrize(
    "content", [None, b"", b"not a model", to_onnx(JUDGE, SHIPPED.thresholds | {"strict": np.nan})]
)
def test_a_bad_model_file_is_named(tmp_path, content):
    path = tmp_path / "model.onnx"
    if content is not None:
        path.write_bytes(content)
    error = refusal(DecisionModel.load, path)
    assert error.code == "invalid_model"
    assert str(path) in str(error)


def test_a_score_that_is_not_finite_fails_closed():
    broken = DecisionModel(to_onnx(Judge(JUDGE.weights, np.inf), SHIPPED.thresholds))
    (attempt,) = traces([Writer(2).draw()])
    assert refusal(template_of(Writer(1)).verify, attempt, model=broken).code == "invalid_model"


def test_telemetry_is_off_before_onnxruntime_loads():
    watch = (
        "import os, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'onnxruntime'"
        " and print(os.environ.get('ORT_DISABLE_TELEMETRY')))\n"
        "import infocap_core; infocap_core.DecisionModel.shipped()"
    )
    env = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    assert subprocess.check_output([sys.executable, "-c", watch], env=env).split() == [b"1"]

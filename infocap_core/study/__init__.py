"""Throughput over sets of recordings, for the command and the lab. See docs/research/lab.md."""

from infocap_core.information.options import ALIGNMENTS, REDUCTIONS
from infocap_core.study.measuring import measure
from infocap_core.study.outcomes import (
    Comparison,
    Failure,
    Measurement,
    Outcome,
    Summary,
    summaries,
)
from infocap_core.study.planning import LAYOUTS, Layout, Plan, plan
from infocap_core.study.recordings import Settings
from infocap_core.study.reports import COLUMNS, rows, to_csv, to_json

__all__ = [
    "ALIGNMENTS",
    "COLUMNS",
    "LAYOUTS",
    "REDUCTIONS",
    "Comparison",
    "Failure",
    "Layout",
    "Measurement",
    "Outcome",
    "Plan",
    "Settings",
    "Summary",
    "measure",
    "plan",
    "rows",
    "summaries",
    "to_csv",
    "to_json",
]

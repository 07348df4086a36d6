"""An evaluation report, for people."""

import click

from infocap_core.evaluation.rates import Rate
from infocap_core.evaluation.report import Report
from infocap_core.matching.model import LEVELS
from infocap_core.printing import print_table, printable


def print_report(name: str, report: Report) -> None:
    reasons = ", ".join(f"{count} {code}" for code, count in report.refusals.items())
    title = f"{printable(name)}: {report.accounts} accounts of {report.subjects} subjects"
    click.secho(title, bold=True)
    click.echo(f"Failure to enrol: {_shown(report.failure_to_enrol)} {reasons}".rstrip())
    click.echo(f"Failure to acquire: {_shown(report.failure_to_acquire)}\n")
    protocols, kinds = (report.static, report.adapting), report.static.eer
    rows = {f"EER, {kind}": [p.eer[kind] for p in protocols] for kind in kinds}
    for level in LEVELS:
        rates = [protocol.levels[level] for protocol in protocols]
        rows[f"{level}: false non-match"] = [r.false_non_match for r in rates]
        rows |= {f"{level}: false match, {k}": [r.false_match[k] for r in rates] for k in kinds}
    shown = ([label, *map(_shown, row)] for label, row in rows.items())
    print_table(["Rate (95% interval)", "static", "adapting"], shown)


def _shown(rate: Rate | None) -> str:
    if rate is None:
        return "no trials"
    return f"{rate.value:.2%} ({100 * rate.low:.2f}-{100 * rate.high:.2f})"

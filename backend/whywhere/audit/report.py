"""One self-contained HTML page of a search's findings, to hand to someone else."""

import hashlib
import json
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

import pandas as pd

from whywhere.audit.figures import Scale, Units
from whywhere.audit.parity import Fairness
from whywhere.patterns.pattern import Pattern, item_text
from whywhere.tables.labels import value_label
from whywhere.where.metrics import METRICS
from whywhere.where.sentence import subject_of
from whywhere.where.subgroups import Subgroups
from whywhere.where.subsets import MAX_SHAPLEY_ITEMS

INFLUENTIAL_ITEMS = 10


def report(
    found: Subgroups,
    metric: str | None = None,
    *,
    title: str = "Subgroup report",
    fairness: Fairness | None = None,
    settings: Mapping[str, object] | None = None,
) -> str:
    """Return the findings, with charts, settings and the data's fingerprint, as an HTML page.

    The page has no script and loads nothing. Save it as UTF-8.

    Parameters
    ----------
    fairness : Fairness, optional
        From `fairness`, to be shown after the findings.
    settings : dict, optional
        More lines for the table of settings, such as the model's name. None drops a line.
    """
    from jinja2 import Environment, PackageLoader, StrictUndefined

    metric = metric or found.default_metric
    statistic, outcome = found.mined.statistic(metric), found.mined.observed.outcome
    templates = Environment(
        loader=PackageLoader("whywhere.audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    findings = found.findings(metric).to_dict("records")
    for finding in findings:
        finding["parts"] = _contributions(found, finding["pattern"], metric)
    # Against a baseline a rate is a change, and the question is whether it differs from 0.
    reference = 0.0 if found.compares else statistic.overall
    bounds = [finding[end] for finding in findings for end in ("low", "high")]
    parts = [value for finding in findings for _, value in finding["parts"]]
    influence = _influence(found, metric)
    return templates.get_template("report.html").render(
        title=title,
        found=found,
        metric=METRICS[metric],
        subject=subject_of(statistic, outcome),
        units=Units(statistic.metric.is_rate or outcome.is_share, found.compares),
        shares=Units(is_share=True, is_change=False),
        overall=statistic.overall,
        reference=reference,
        verdict=found.verdict(metric),
        findings=findings,
        rate_scale=Scale.around([reference, *bounds], from_zero=statistic.metric.is_rate),
        part_scale=Scale.around(parts, from_zero=True),
        influence=influence,
        influence_scale=Scale.around([value for _, value in influence], from_zero=True),
        share_scale=Scale(0, 1),
        fairness=fairness and fairness.to_dict(),
        settings=_settings(found, settings or {}),
        table=found.mined.table,
        fingerprint=fingerprint(found.mined.table),
        made=datetime.now(UTC),
        version=version("whywhere"),
    )


def fingerprint(table: pd.DataFrame) -> str:
    """Return a SHA-256 of the column names and cells, in their order. The index is left out."""
    digest = hashlib.sha256(json.dumps([str(name) for name in table.columns]).encode())
    digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy("<u8").tobytes())
    return digest.hexdigest()


def set_aside_text(set_aside: Mapping[str, str]) -> str | None:
    return "; ".join(f"{name} ({why})" for name, why in set_aside.items()) or None


def _contributions(found: Subgroups, pattern: Pattern, metric: str) -> list[tuple[str, float]]:
    if not 1 < len(pattern) <= MAX_SHAPLEY_ITEMS:
        return []
    shares = found.shapley(pattern, metric).sort_values(key=abs, ascending=False)
    return [(item_text(str(name), pattern[str(name)]), share) for name, share in shares.items()]


def _influence(found: Subgroups, metric: str) -> list[tuple[str, float]]:
    items = found.global_divergence(metric).dropna()
    items = items.loc[items["global"].abs().nlargest(INFLUENTIAL_ITEMS).index.sort_values()]
    return [(item_text(name, value), effect) for name, value, effect, _ in items.to_numpy()]


def _settings(found: Subgroups, given: Mapping[str, object]) -> dict[str, Any]:
    cuts = (f"{name} at {', '.join(map(value_label, at))}" for name, at in found.cuts.items())
    groups = (
        f"{item_text(name, group)} is {', '.join(values)}"
        for name, unions in found.mined.items.unions.items()
        if name not in found.cuts
        for group, values in unions.items()
    )
    source = found.mined.source
    named = {"Target": source.target, "Prediction": source.prediction, "Baseline": source.baseline}
    own = {
        **{role: name for role, name in named.items() if isinstance(name, str)},
        **given,
        "Threshold": source.threshold,
        "Positive class": found.positive,
        "Minimum support": f"{100 * found.min_support:g}% of the rows",
        "Attributes": ", ".join(found.attributes),
        "Cuts": "; ".join(cuts) or None,
        "Groups of values": "; ".join(groups) or None,
        "Not used": set_aside_text(found.set_aside),
        "Rows left out for lack of an outcome": found.rows_left_out or None,
    }
    lines = {**own, **given}
    return {name: value for name, value in lines.items() if value is not None}

"""Printing each method's result for people."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from whywhere.cli.output import print_frame, say

Result = dict[str, Any]


def text(pattern: dict[str, str] | None) -> str:
    from whywhere.patterns.pattern import Pattern

    return str(Pattern(pattern)) if pattern else ""


def print_results(model: Path, predicted: Any, found: Result) -> None:
    from whywhere.tables.labels import value_label

    if explained := found["lace"] or found["lime"] or found["words"]:
        print_prediction(model, explained)
    else:
        say(f"{model.name} predicts {value_label(predicted)}.")
    sections: list[tuple[str, Any, Callable[[Result], None]]] = [
        ("LACE", found["lace"], _print_lace),
        ("LIME", found["lime"], print_lime),
        ("LIME, by word", found["words"], print_lime),
        ("LORE", found["lore"], _print_lore),
        ("Counterfactuals", found["counterfactuals"], _print_counterfactuals),
    ]
    sections = [section for section in sections if section[1]]
    if len(sections) > 1:
        sections.append(("Comparison", found, _print_comparison))
    for title, result, show in sections:
        if len(sections) > 1:
            say("")
            say(f"== {title} ==")
        show(result)
    say("")


def print_prediction(model: Path, result: Result) -> None:
    if result["for_class"] is None:
        say(f"{model.name} predicts {result['predicted']:.6g}.")
    else:
        explained = f"{result['output']} of {result['for_class']} is {result['probability']:.4g}"
        say(f"{model.name} predicts {result['predicted']}. The {explained}.")


def print_lime(result: Result) -> None:
    _table([(one["label"], one["weight"]) for one in result["weights"]], ["feature", "weight"])
    _lines(f"Fidelity (weighted R²): {result['fidelity']:.2f}", *result["notes"])


def _print_lace(result: Result) -> None:
    from whywhere.tables.labels import value_label

    bars = [
        (f"{one['attribute']}={value_label(one['value'])}", one["difference"])
        for one in sorted(result["differences"], key=lambda one: -abs(one["difference"]))
    ]
    if own := result.get("user_rule"):
        bars.append((f"your rule: {', '.join(own['attributes'])}", own["difference"]))
    _table(bars, ["attribute", "difference"])
    rules = [{"rule": text(rule["pattern"])} | rule for rule in result["rules"]]
    if len(rules) > 1:
        rules.append({"rule": "all rules together"} | result["union"])
    if rules:
        say("")
        _table(rules, ["rule", "difference", "support", "confidence", "precision"])
        say(f"K = {result['k']:,} neighbours, ε = {result['approximation']:.4f}")
    _lines(*result["notes"])


def _print_lore(result: Result) -> None:
    own = result["rule"]
    rules = [("rule", text(own["pattern"]) or "always", own["predicted"], own["precision"])]
    rules += [
        ("but if", text(rule["changes"]), rule["predicted"], rule["precision"])
        for rule in result["counterfactual_rules"]
    ]
    _table(rules, ["", "conditions", "predicted", "precision"])
    judged = f"{result['held_out']:,} held-out" if result["held_out"] else "all the"
    _lines(f"Fidelity on {judged} neighbours: {result['fidelity']:.1%}", *result["notes"])


def _print_counterfactuals(result: Result) -> None:
    from whywhere.tables.labels import value_label

    def step(change: Result) -> str:
        before, after = value_label(change["before"]), value_label(change["after"])
        return f"{change['attribute']}: {before} → {after}"

    if found := result["counterfactuals"]:
        rows = [one | {"changes": "; ".join(map(step, one["changes"]))} for one in found]
        regression = found[0]["probability"] is None
        _table(rows, ["changes", "predicted", *([] if regression else ["probability"])])
        fewest = "No fewer changes will do, with the values in the data."
        say(fewest if result["proven"] else "Fewer changes may do as well.")
    _lines(*result["notes"])


def _print_comparison(found: Result) -> None:
    rows = [(a["attribute"], ", ".join(a["methods"]), a["agreement"]) for a in found["attributes"]]
    _table(rows, ["attribute", "named by", "agreement"])
    _lines(*found["findings"])


def _table(rows: list[Any], columns: list[str]) -> None:
    import pandas as pd

    print_frame(pd.DataFrame(rows, columns=columns))


def _lines(*lines: str) -> None:
    for line in lines:
        say(line)

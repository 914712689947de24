"""Explanation quality against its targets. docs/explanation-quality.md has the protocols."""

from benchmarks.harness import Result
from benchmarks.quality.cases import DEPTHS
from benchmarks.quality.measures import faithfulness, true_as_printed

ROWS = 100
SEED = 7
HIT_TARGETS = {
    "chess": 100,
    "cross": 100,
    "groups": 100,
    "groups_10": 95,
    "injected": 90,
    **{f"depth {depth}": hit for depth, hit in zip(DEPTHS, (95, 95, 90, 65, 55), strict=True)},
}


def run(quick: bool) -> list[Result]:
    rows = 1 if quick else ROWS
    results = []
    for cell, scores in faithfulness("lace", rows, SEED).iterrows():
        hit, f1 = HIT_TARGETS[str(cell).split(",")[0]], 0.95 if cell == "injected" else 0.9
        results += [
            Result(f"exact rule: {cell}", 100 * scores["r-hit"], "%", at_least=hit),
            Result(f"rule F1: {cell}", scores["f1-rule"], "F1", at_least=f1),
        ]
    holds = 100 * true_as_printed(rows, SEED)["holds"]
    return [*results, Result("printed rules hold: continuous groups", holds, "%", at_least=90)]

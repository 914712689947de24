"""From a DataFrame of text columns to the top 20 patterns, beside divexplorer and pyfim.

pyfim gets rows that are already coded and counts support only, so it does less of the work.
Our top 20 come with their intervals and q-values, which neither peer has.
Compilation is left out. Every run checks that the three agree.
"""

import statistics
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import whywhere as ww
from benchmarks.harness import Result, best_time
from whywhere.patterns.bins import code_column
from whywhere.tables.samples import SAMPLES
from whywhere.where.checks import fewest_rows
from whywhere.where.subgroups import Subgroups
from whywhere.where.warmup import warm_up

ROLES = ["actual", "predicted"]
NOISE = 0.1
TARGETS = {"× divexplorer": 250, "× pyfim": 5, "× divexplorer, real values": 50}


def text_table(name: str) -> pd.DataFrame:
    """Return a sample in its default bins, with the predictions of a small decision tree."""
    from sklearn.tree import DecisionTreeClassifier

    sample, raw = SAMPLES[name], ww.load_sample(name)
    actual = (raw.pop(str(sample.target)) == sample.positive).astype(int)
    coded = [code_column(column) for _, column in raw.items()]
    table = pd.DataFrame({one.name: np.array(one.labels)[one.codes] for one in coded}, dtype="str")
    inputs = pd.get_dummies(table)
    tree = DecisionTreeClassifier(max_depth=6, random_state=0).fit(inputs, actual)
    return table.assign(actual=actual, predicted=tree.predict(inputs))


def noisy_rows(table: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Draw rows with replacement, and take a tenth of the cells from other rows."""
    random = np.random.default_rng(0)
    drawn = random.integers(len(table), size=rows)
    columns = {}
    for name, column in table.items():
        others = random.integers(len(table), size=rows)
        columns[name] = column.array.take(np.where(random.random(rows) < NOISE, others, drawn))
    return pd.DataFrame(columns)


def explore(table: pd.DataFrame, support: float) -> Subgroups:
    return ww.explore(table, target="actual", prediction="predicted", min_support=support)


def peer_patterns(table: pd.DataFrame, support: float) -> pd.DataFrame:
    """Mine false positive divergence with the divexplorer package."""
    from divexplorer import DivergenceExplorer

    outcome = table["predicted"].where(table["actual"] == 0)
    explorer = DivergenceExplorer(table.drop(columns=ROLES).assign(fp=outcome))
    return explorer.get_pattern_divergence(_peer_support(table, support), boolean_outcomes=["fp"])


def _peer_support(table: pd.DataFrame, support: float) -> float:
    """Go half a row below the boundary, so that rounding cannot change what is frequent."""
    return (fewest_rows(support, len(table)) - 0.5) / len(table)


def timed(function: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """Return the best time, and the answer so that it can be checked."""
    answers: list[Any] = []
    return best_time(lambda: answers.append(function()), repeats), answers[-1]


def require(agreed: bool, what: str) -> None:
    if not agreed:
        raise RuntimeError(f"whywhere and its peer disagree on {what}.")


def _cases(quick: bool) -> Iterator[tuple[str, pd.DataFrame, float]]:
    adult, german = text_table("adult"), text_table("german")
    if quick:
        yield "2,000 noisy Adult-like rows", noisy_rows(adult, 2_000), 0.2
        yield "German", german, 0.4
        return
    for support in (0.05, 0.01, 0.001):
        yield "Adult", adult, support
    yield "German", german, 0.05
    yield "a million noisy Adult-like rows", noisy_rows(adult, 1_000_000), 0.01


def _compare(table: pd.DataFrame, support: float) -> tuple[float, float, float, int]:
    """Return the seconds of whywhere, divexplorer and pyfim, and the number of patterns."""
    import fim

    def ours() -> tuple[int, pd.DataFrame]:
        found = explore(table, support)
        return len(found), found.table("fpr", limit=20)

    def theirs() -> tuple[int, pd.DataFrame]:
        patterns = peer_patterns(table, support)
        return len(patterns) - 1, patterns.nlargest(20, "fp_div")

    attributes = table.drop(columns=ROLES)
    codes = attributes.apply(lambda column: pd.factorize(column)[0]).to_numpy()
    coded_rows = (codes * codes.shape[1] + np.arange(codes.shape[1])).tolist()
    least = fewest_rows(support, len(table))
    our_time, (count, top) = timed(ours, 7)
    fim_time, fim_count = timed(lambda: len(fim.fpgrowth(coded_rows, supp=-least, zmin=1)), 3)
    peer_time, (peer_count, peer_top) = timed(theirs, 1)
    require(count == peer_count == fim_count, f"patterns: {count}, {peer_count}, {fim_count}")
    require(np.allclose(top["divergence"], peer_top["fp_div"]), "the top 20 divergences")
    return our_time, peer_time, fim_time, count


def _compare_real(table: pd.DataFrame, support: float) -> tuple[float, float]:
    """Return the seconds of whywhere and divexplorer for the mean of a skewed loss."""
    from divexplorer import DivergenceExplorer

    wrong = table["actual"] != table["predicted"]
    losses = table.drop(columns=ROLES).assign(loss=np.random.default_rng(0).lognormal(wrong))

    def ours() -> pd.DataFrame:
        return ww.explore(losses, score="loss", min_support=support).table(limit=20)

    def theirs() -> pd.DataFrame:
        patterns = DivergenceExplorer(losses).get_pattern_divergence(
            _peer_support(table, support), quantitative_outcomes=["loss"]
        )
        return patterns.nlargest(20, "loss_div")

    (our_time, top), (peer_time, peer_top) = timed(ours, 5), timed(theirs, 1)
    require(np.allclose(top["divergence"], peer_top["loss_div"]), "the top 20 mean losses")
    return our_time, peer_time


def run(quick: bool) -> list[Result]:
    warm_up()
    results: dict[str, list[Result]] = {unit: [] for unit in TARGETS}
    for name, table, support in _cases(quick):
        our_time, peer_time, fim_time, count = _compare(table, support)
        pairs = [(our_time, peer_time), (our_time, fim_time), _compare_real(table, support)]
        for (unit, cases), (ours, theirs) in zip(results.items(), pairs, strict=True):
            detail = f"{count:,} patterns; {1000 * ours:,.1f} ms against {1000 * theirs:,.0f} ms"
            cases.append(Result(f"{name} at {support}", theirs / ours, unit, detail=detail))
    for unit, cases in results.items():
        mean = statistics.geometric_mean(case.measured for case in cases)
        cases.append(Result("Subgroup suite, geometric mean", mean, unit, at_least=TARGETS[unit]))
    return [case for cases in results.values() for case in cases]

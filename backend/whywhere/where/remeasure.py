"""Given patterns, measured on another table with the same cuts and groups."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from whywhere.patterns.counting import count_patterns
from whywhere.tables.kinds import checked_table, require_column
from whywhere.where.change import statistic_of
from whywhere.where.inference import LEVEL
from whywhere.where.items import rows_with
from whywhere.where.mined import Mined, table_columns
from whywhere.where.significance import measure_significance
from whywhere.where.source import Source


def measure_elsewhere(
    mined: Mined, table: pd.DataFrame, source: Source, given: Iterable[object], metric: str
) -> pd.DataFrame:
    """Return the patterns' table there. They were chosen beforehand, so q counts only them."""
    table, outcome = checked_table(table, argument="The other table"), mined.observed.outcome
    patterns = [mined.checked(pattern) for pattern in given]
    if source.target is not None:
        # Left to be inferred, these could come out differently from fewer or other values.
        task = "classification" if outcome.classes else "regression"
        source = replace(source, task=task, positive=outcome.positive)
    observed = source.observe(table)[0]
    layout = observed.layout
    pairs = list(dict.fromkeys(pair for pattern in patterns for pair in pattern.items()))
    coded = {
        name: mined.items.code(require_column(table, name, argument="part of a pattern"))
        for name in dict(pairs)
    }
    bits = np.array([rows_with(coded[name], label, layout) for name, label in pairs], np.uint64)
    # The first line is the empty pattern.
    paths = np.full((1 + len(patterns), max(map(len, patterns), default=1)), -1)
    for path, pattern in zip(paths[1:], patterns, strict=True):
        path[: len(pattern)] = [pairs.index(pair) for pair in pattern.items()]
    tallies = count_patterns(paths, bits, layout)
    statistic = statistic_of(metric, observed.outcome, tallies[:1])
    q = measure_significance(statistic, tallies, layout).at(slice(1, None))
    rows = int(tallies.rows()[0])
    frame = pd.DataFrame(table_columns(statistic, patterns, tallies[1:], q, rows))
    first = mined.statistic(metric)
    earlier = np.array([first.effect(mined.tally(pattern)[1])[0] for pattern in patterns])
    holds = (q <= LEVEL) & (earlier * statistic.effect(tallies[1:]) > 0)
    return frame.assign(overall=statistic.overall, holds=holds)

"""Corrective items (§6.2.3): those that bring a pattern's divergence nearer to zero."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.patterns.tree import Nodes
from whywhere.where.mined import Mined
from whywhere.where.query import tie_keys
from whywhere.where.statistic import Statistic

#: Three lines: the pattern's node, the item that is added, and the node that results.
Steps = NDArray[np.int64]


def steps_into(mined: Mined, nodes: Nodes) -> Steps:
    """Return every way to reach these patterns by adding one item."""
    paths = mined.tree.paths(nodes)
    steps = [np.empty((3, 0), np.int64)]
    for place in range(paths.shape[1]):
        real = paths[:, place] >= 0
        subsets = mined.tree.find(np.delete(paths[real], place, axis=1))
        steps.append(np.stack([subsets, paths[real, place], nodes[real]]))
    return np.concatenate(steps, axis=1)


def steps_from(mined: Mined, pattern: object) -> Steps:
    """Return the frequent patterns that are one item longer than this one."""
    path = mined.frequent_path(pattern)
    if path is None:
        return np.empty((3, 0), np.int64)
    added = np.arange(len(mined.items.pairs))
    given = np.tile(np.array(path, np.int64), (len(added), 1))
    longer = mined.tree.find(np.sort(np.column_stack([given, added]), axis=1))
    return np.stack([mined.tree.find(given), added, longer])[:, longer >= 0]


def ranked_corrections(mined: Mined, statistic: Statistic, steps: Steps) -> Steps:
    """Keep the corrective steps, with the largest factor first."""
    factor = _factor(mined, statistic, steps)
    steps, factor = steps[:, factor > 0], factor[factor > 0]
    ties = [key(steps[2]) for key in tie_keys(mined, statistic)]
    return steps[:, np.lexsort([mined.items.label_rank[steps[1]], *reversed(ties), -factor])]


def _factor(mined: Mined, statistic: Statistic, steps: Steps) -> NDArray[Any]:
    before, after = (statistic.level(mined.tallies[nodes]) for nodes in steps[::2])
    return statistic.gain(before, after)


def corrective_table(mined: Mined, statistic: Statistic, steps: Steps) -> pd.DataFrame:
    before, after = mined.tallies[steps[0]], mined.tallies[steps[2]]
    pairs = [mined.items.pairs[item] for item in steps[1].tolist()]
    return pd.DataFrame(
        {
            "pattern": np.fromiter(mined.patterns(steps[0]), object, len(pairs)),
            "attribute": pd.array([pair[0] for pair in pairs], "str"),
            "value": pd.array([pair[1] for pair in pairs], "str"),
            "before": statistic.level(before) - statistic.overall_level,
            "after": statistic.level(after) - statistic.overall_level,
            "factor": _factor(mined, statistic, steps),
            "t": statistic.t(before, after),
        }
    )

"""One pass over every pair of a pattern and that pattern less one item.

It yields all that pruning (§6.1.4), corrective items (§6.2.3) and global divergence (Eq. 6.10)
need. A pair that has an undefined rate is left out of all three.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from whywhere.patterns.bitsets import Words, pack
from whywhere.patterns.kernels import compiled, kernel
from whywhere.patterns.tree import Nodes
from whywhere.where.inference import Floats
from whywhere.where.mined import Mined
from whywhere.where.query import tie_keys
from whywhere.where.selection import in_blocks, window
from whywhere.where.statistic import Statistic


@dataclass(frozen=True, eq=False)
class Marginals:
    """What adding one item does to one metric.

    By node: `smallest`, the least absolute marginal contribution of its items (infinite if its
    rate is undefined; in units of the metric's tolerance, so that 32 bits hold any scale), and
    `corrected`, a bit that is set if it has a corrective item. By item: `influence`, its global
    divergence. Of the `corrections` pairs whose item is corrective, the strongest end in the nodes
    `leaders`.
    """

    smallest: NDArray[np.float32]
    corrected: Words
    influence: Floats
    corrections: NDArray[np.int64]
    leaders: Nodes


def measure_marginals(mined: Mined, statistic: Statistic, leaders: int) -> Marginals:
    tree, items = mined.tree, mined.items
    level = np.empty(len(tree))
    in_blocks(lambda part: np.copyto(level[part], statistic.level(mined.tallies[part])), len(tree))
    values = np.bincount(items.attribute)
    attributes, longest = int(np.count_nonzero(values)), int(tree.length.max())
    # (k - 1)! (A - k)! / A!, for a pattern of k items and A attributes.
    weights = [0.0, *(1 / (k * math.comb(attributes, k)) for k in range(1, longest + 1))]
    smallest = np.full(len(tree), np.inf, np.float32)
    corrected, influence = np.zeros(len(tree), np.bool_), np.zeros(len(items.pairs))
    farthest = np.full(len(tree), np.nan)
    corrections = compiled(_walk)(
        (tree.parent, tree.item, tree.first_child),
        level,
        statistic.overall_level,
        statistic.tolerance,
        np.array(weights),
        1 / values[items.attribute],
        np.zeros((longest + 2, longest + 2), np.int64),
        np.zeros(longest + 2, np.int64),
        np.ones(longest + 2),
        (smallest, corrected, influence, farthest),
    )

    def weakness(nodes: Nodes | slice) -> Floats:
        return np.fmin(-statistic.gain(farthest[nodes], level[nodes]), np.inf)

    keys = [weakness, *tie_keys(mined, statistic)]
    strongest = window(~np.isnan(farthest), keys, 0, leaders)
    return Marginals(smallest, pack(corrected), influence, np.array([corrections]), strongest)


@kernel
def _walk(
    tree: tuple[NDArray[Any], ...],
    level: Floats,
    overall: float,
    tolerance: float,
    weights: Floats,
    item_share: Floats,
    without: NDArray[Any],
    path: NDArray[Any],
    share: Floats,
    results: tuple[NDArray[Any], ...],
) -> int:
    """Visit the nodes depth first; ``without[depth, i]`` is the current one less ``path[i]``.

    Each of those subsets is a child of the parent's own subset. Siblings are ordered by item, so
    it is found by moving on from where the previous sibling's was. `farthest` gets the level
    from which a node is corrected most.
    """
    parent, item, first_child = tree
    smallest, corrected, influence, farthest = results
    corrections, depth, owner, node = 0, 1, 0, 1
    while depth > 0:
        if node >= len(parent) or parent[node] != owner:
            depth, node, owner = depth - 1, owner + 1, parent[owner]
            continue
        added = path[depth - 1] = item[node]
        for place in range(depth - 1):
            subset = without[depth, place]
            while item[uint64(subset)] != added:
                subset += 1
            without[depth, place] = subset
        without[depth, depth - 1] = owner
        share[depth] = share[depth - 1] * item_share[added]
        after = level[node]
        if after == after:
            weight, own = weights[depth] * share[depth], abs(after - overall)
            least, widest, widest_level = np.inf, 0.0, 0.0
            for place in range(depth):
                subset = without[depth, place]
                before = level[uint64(subset)]
                influence[uint64(path[place])] += weight * (after - before)
                least = min(least, abs(after - before))
                factor = abs(before - overall) - own
                corrected[uint64(subset)] |= factor > tolerance
                corrections += factor > tolerance
                widest_level = before if factor > widest else widest_level
                widest = max(widest, factor)
            smallest[node] = least / tolerance
            if widest > tolerance:
                farthest[node] = widest_level
        if first_child[node] < len(parent):
            for place in range(depth):
                without[depth + 1, place] = first_child[without[depth, place]]
            depth, owner, node = depth + 1, node, first_child[node]
        else:
            node += 1
    return corrections

"""The few subgroups to read first: significant, without idle items, and overlapping little."""

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.tree import Nodes
from whywhere.where.corrective import steps_into
from whywhere.where.inference import Z
from whywhere.where.mined import Mined
from whywhere.where.query import Query, sort_keys
from whywhere.where.selection import in_blocks, window
from whywhere.where.statistic import Statistic

# The standard errors by which a later finding must stand out without the earlier ones' rows. It
# is stricter than Z, since every pattern that overlaps a finding gets a try.
ON_ITS_OWN = 3.0
# With many rows even a trifle is significant, so an item must also add this share of the gap.
LEAST_SHARE = 0.1
BATCH = 128


def adverse_side(statistic: Statistic, *, compares: bool) -> int:
    """Return the sign of the divergences that are bad news, or 0 if both signs are of interest."""
    return 0 if compares else {"worse": 1, "better": -1, None: 0}[statistic.metric.higher_is]


def choose_findings(
    mined: Mined, metric: str, significant: NDArray[np.bool_], side: int, limit: int
) -> Nodes:
    """Take the significant nodes in order of t, passing over those that add nothing new."""
    statistic = mined.statistic(metric)
    keep = _without_redundant(mined, statistic, significant, side)
    waiting = window(keep, sort_keys(mined, Query(metric, sort="t")), 0, len(keep))
    chosen: list[int] = []
    while len(waiting) and len(chosen) < limit:
        batch = waiting[: BATCH if chosen else 1]
        fits = np.ones(1, np.bool_)
        if chosen:
            # Node 0 stands for all the rows that are left.
            paths = mined.tree.paths(np.append(0, batch))
            outside = mined.tally_outside(paths, mined.tree.paths(np.array(chosen)))
            rest, fresh = outside[:1], outside[1:]
            signs = np.sign(statistic.effect(mined.tallies[batch]))
            fits = fresh.rows() > mined.tallies[batch].rows() / 2
            fits &= signs * statistic.effect(fresh) > 0
            fits &= signs * statistic.contrast(fresh, rest) >= ON_ITS_OWN
        if not fits.any():
            waiting = waiting[len(batch) :]
            continue
        first = int(fits.argmax())
        chosen.append(batch[first])
        waiting = waiting[first + 1 :]
    return np.array(chosen, np.int64)


def _without_redundant(
    mined: Mined, statistic: Statistic, significant: NDArray[np.bool_], side: int
) -> NDArray[np.bool_]:
    """Keep a pattern if the rows that each item admits stand out from those it alone excludes."""
    keep, tallies = significant.copy(), mined.tallies

    def drop_idle(nodes: Nodes, shorter: Nodes) -> None:
        own, wider = tallies[nodes], tallies[shorter]
        effect = statistic.effect(own)
        signs = np.sign(effect)
        needed = (signs != -side) & (signs * statistic.contrast(own, wider) >= Z)
        needed &= np.abs(effect - statistic.effect(wider)) > LEAST_SHARE * np.abs(effect)
        keep[nodes[~needed]] = False

    def narrow(block: slice) -> None:
        # The last item needs no look-up, and rules out most patterns.
        nodes = block.start + np.flatnonzero(keep[block])
        drop_idle(nodes, mined.tree.parent[nodes])
        shorter, _, longer = steps_into(mined, nodes[keep[nodes]])
        drop_idle(longer, shorter)

    in_blocks(narrow, len(keep))
    return keep

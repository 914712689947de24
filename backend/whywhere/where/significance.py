"""The q-values of all frequent patterns, for one metric."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whywhere.patterns.tree import Nodes, Tallies
from whywhere.where.inference import Floats, adjust
from whywhere.where.permutation import Distributions
from whywhere.where.statistic import Statistic


@dataclass(frozen=True, eq=False)
class Significance:
    """Node ``n`` has the q-value ``q[test[n]]``: patterns with the same counts share a test."""

    q: Floats
    test: NDArray[Any]

    def at(self, nodes: Nodes | slice) -> Floats:
        return self.q.take(self.test[nodes])


def measure_significance(
    statistic: Statistic, tallies: Tallies, outcomes: Distributions, inflation: float = 1.0
) -> Significance:
    """Test every node but the empty pattern, which gets NaN."""
    p, test = statistic.tests(tallies[1:], outcomes)
    q = np.minimum(inflation * adjust(p, np.bincount(test)), 1)
    places = np.empty(len(test) + 1, np.min_scalar_type(len(q)))
    places[0], places[1:] = len(q), test
    return Significance(np.append(q, np.nan), places)

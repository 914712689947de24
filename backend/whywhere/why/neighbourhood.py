"""A row's nearest background rows, and the local rules that L3 learns from them (section 4.1.1)."""

import math
from collections.abc import Iterator

import numpy as np

from whywhere.why.background import Attributes
from whywhere.why.columns import Flags, Ints
from whywhere.why.distance import gower, nearest
from whywhere.why.hybrids import Hybrids
from whywhere.why.l3 import level_one_rules
from whywhere.why.outcome import Outcome


def sizes(rows: int) -> range:
    """Return the values of K to try, for a background of this many rows."""
    step = max(1, round(math.sqrt(rows)))
    largest = rows if rows < 150 else rows // 2 if rows < 1_000 else rows // 5
    return range(step, largest + 1, step)


def within(codes: Ints, wanted: range) -> Flags:
    return (codes >= wanted.start) & (codes < wanted.stop)


class Neighbourhood:
    """The pool of the background, by distance from one row."""

    def __init__(self, hybrids: Hybrids, outcome: Outcome) -> None:
        self._background = hybrids.background
        self._cells = hybrids.cells
        self._outcome = outcome
        self._distances = gower(self._cells, self._background.pool_codes)

    def rows(self, k: int) -> tuple[Ints, Ints]:
        """Return the codes (attributes first) and the model's labels of the k nearest rows."""
        places = nearest(self._distances, k)
        labels = self._outcome.labels(self._background.outputs[places])
        return self._background.pool_codes[:, places], labels

    def own_rules(self, k: int, attributes: Attributes) -> Iterator[Attributes]:
        """Yield the rules for the row's class, mined from its own items alone."""
        codes, labels = self.rows(k)
        owners = sorted(attributes)
        items = [within(codes[a], self._cells[a].item_codes) for a in owners]
        for rule in level_one_rules(items, labels):
            if rule.label == self._outcome.label:
                yield frozenset(owners[item] for item in rule.items)

    def local_rules(self, k: int, attributes: Attributes) -> list[Attributes]:
        """Return the rules that cover the row and give its class, mined from every item."""
        codes, labels = self.rows(k)
        items: list[Flags] = []
        own: dict[int, int] = {}
        for attribute in sorted(attributes):
            cell, column = self._cells[attribute], self._background.columns[attribute]
            bins = codes[attribute]
            if column.ordered:
                bins = np.append(column.bins.codes, -1)[bins]
            shared = within(codes[attribute], cell.item_codes)
            own[len(items)] = attribute
            items += [shared, *(bins == other for other in np.unique(bins[~shared]))]
        return [
            frozenset(own[item] for item in rule.items)
            for rule in level_one_rules(items, labels)
            if rule.label == self._outcome.label and rule.items <= own.keys()
        ]

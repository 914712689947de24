"""L3, the associative classifier of Baralis, Chiusano and Garza (thesis, section 3.3.2).

A set of rows is a Python integer with one bit for each row.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from whywhere.why.columns import Flags, Ints

MIN_SUPPORT = 0.01
MIN_CONFIDENCE = 0.5
_MOST_ITEMSETS = 50_000


@dataclass(frozen=True)
class ClassRule:
    """`items` → `label`, where items are positions in the list that was mined."""

    items: frozenset[int]
    label: int


def level_one_rules(items: Sequence[Flags] | Flags, labels: Ints) -> Iterator[ClassRule]:
    """Yield the level-1 rules, best first. ``items[i][r]`` tells whether row r has item i.

    Closed rules are ranked by confidence, support, then length, longest first. A rule is level 1
    if it is right on a row that no better level-1 rule covers.
    """
    classes = {int(label): _bits(labels == label) for label in np.unique(labels)}
    item_rows = [_bits(item) for item in items]
    fewest = max(1, math.ceil(round(MIN_SUPPORT * len(labels), 9)))
    while (closed := _closed_itemsets(item_rows, len(labels), fewest)) is None:
        fewest *= 2
    ranked = []
    for rows, itemset in closed.items():
        covered = rows.bit_count()
        for label, members in classes.items():
            right = (rows & members).bit_count()
            if itemset and right >= fewest and right >= MIN_CONFIDENCE * covered:
                ranked.append(
                    (-right / covered, -right, -itemset.bit_count(), itemset, label, rows)
                )
    uncovered = (1 << len(labels)) - 1
    for *_, itemset, label, rows in sorted(ranked):
        if rows & uncovered & classes[label]:
            uncovered &= ~rows
            yield ClassRule(frozenset(i for i in range(len(items)) if itemset >> i & 1), label)
            if not uncovered:
                return


def _closed_itemsets(item_rows: list[int], rows: int, fewest: int) -> dict[int, int] | None:
    """Map the rows of each frequent closed itemset to its items, or give up if there are too many.

    Each distinct intersection of items' rows belongs to exactly one closed itemset: that of all
    the items that lead to it.
    """
    closed = {(1 << rows) - 1: 0}
    for item, having in enumerate(item_rows):
        if having.bit_count() < fewest:
            continue
        bit = 1 << item
        for covered, itemset in list(closed.items()):
            both = covered & having
            if both.bit_count() >= fewest:
                closed[both] = closed.get(both, 0) | itemset | bit
        if len(closed) > _MOST_ITEMSETS:
            return None
    return closed


def _bits(flags: Flags) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

"""From each partition's columns to its bitsets, one for each item that is frequent in the whole."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from whywhere.cluster.runner import Runner
from whywhere.models.predictions import Aligned
from whywhere.patterns.bins import CodedColumn, floats_of
from whywhere.patterns.bitsets import Words, unpack
from whywhere.patterns.layout import Layout
from whywhere.tables.kinds import Codes, holds_numbers
from whywhere.where.checks import fewest_rows
from whywhere.where.items import Items, is_own_score, rows_with
from whywhere.where.partitioned.observing import Seen
from whywhere.where.partitioned.table import Part

Pair = tuple[str, str]
#: By column and predictor, pairs of a number and a predicted class.
Ranges = dict[tuple[str, int], set[tuple[float, int]]]


@dataclass(frozen=True, eq=False)
class Coded:
    """A partition's attributes, with how many of the used rows have each of their labels."""

    columns: dict[str, CodedColumn]
    counts: Counter[Pair]
    rows: int
    ranges: Ranges

    def __sizeof__(self) -> int:
        return sum(one.codes.nbytes + 200 * len(one.labels) for one in self.columns.values())


@dataclass(frozen=True, eq=False)
class Shard:
    """All that stays on a worker of one partition. `items` has the bitsets of its rows."""

    part: Part
    layout: Layout
    labels: Aligned | None
    items: Items

    def __sizeof__(self) -> int:
        return 12 * len(self.layout.order) + self.layout.values.nbytes + self.items.bits.nbytes

    def bits_of(self, pairs: list[Pair]) -> Words:
        """Return a bitset for each item. For a rare one, its column is read again."""
        bits = np.empty((len(pairs), len(self.layout.used)), np.uint64)
        for line, (name, label) in zip(bits, pairs, strict=True):
            if (item := self.items.index.get((name, label))) is not None:
                line[:] = self.items.bits[item]
            else:
                line[:] = rows_with(self.items.code(self.part.open()(name)), label, self.layout)
        return bits


def code(coding: Items, seen: Seen) -> Coded:
    """Code the attributes of one partition, reading one at a time."""
    read, used = seen.part.open(), seen.layout.order[unpack(seen.layout.used)]
    columns, counts, ranges = {}, Counter[Pair](), Ranges()
    for name in coding.cuts:
        raw = read(name)
        columns[name] = column = coding.code(raw)
        rows = np.bincount(column.codes[used], minlength=len(column.labels)).tolist()
        counts.update({(name, label): n for label, n in zip(column.labels, rows, strict=True)})
        for group, members in column.unions.items():
            counts[name, group] = sum(counts[name, label] for label in members)
        for predictor, predicted in enumerate(seen.predicted if holds_numbers(raw) else ()):
            ranges[name, predictor] = _ranges(raw, predicted)
    return Coded(columns, counts, len(used), ranges)


def _ranges(column: pd.Series, predicted: Codes) -> set[tuple[float, int]]:
    """Return the extremes for each predicted class. A third class settles the matter."""
    numbers = floats_of(column)
    classes = np.where(np.isnan(numbers), -1, predicted)
    ends = set()
    for one in np.flatnonzero(np.bincount(classes + 1)[1:])[:3].tolist():
        side = numbers[classes == one]
        ends |= {(side.min(), one), (side.max(), one)}
    return ends


def own_scores(runner: Runner, coded: list[Any], features: list[list[str]]) -> set[str]:
    """Name the columns that a threshold turns into predictions, unless the model reads them."""
    found = set()
    for (name, predictor), ends in runner.total(_ranges_of, coded, combine=_all_ranges).items():
        numbers, classes = np.array(list(ends)).reshape(-1, 2).T
        if name not in features[predictor] and is_own_score(
            pd.Series(numbers), classes.astype(int)
        ):
            found.add(name)
    return found


def _ranges_of(coded: Coded) -> Ranges:
    return coded.ranges


def _all_ranges(first: Ranges, second: Ranges) -> Ranges:
    return {key: ends | second[key] for key, ends in first.items()}


def frequent_pairs(runner: Runner, coded: list[Any], min_support: float) -> tuple[list[Pair], int]:
    """Return the frequent items, rarest first, and the number of used rows.

    Only an item that is frequent in some partition can be, and of those a column has few.
    """
    rows = runner.total(_rows, coded)
    hopeful: set[Pair] = runner.total(
        partial(_locally_frequent, min_support), coded, combine=set.union
    )
    counts = runner.total(partial(_counts_of, hopeful), coded)
    min_count = fewest_rows(min_support, rows)
    entries = sorted((count, pair) for pair, count in counts.items() if count >= min_count)
    return [pair for _, pair in entries], rows


def _rows(coded: Coded) -> int:
    return coded.rows


def _locally_frequent(min_support: float, coded: Coded) -> set[Pair]:
    fewest = max(1, fewest_rows(min_support, coded.rows))
    return {pair for pair, count in coded.counts.items() if count >= fewest}


def _counts_of(pairs: set[Pair], coded: Coded) -> Counter[Pair]:
    return Counter({pair: coded.counts[pair] for pair in pairs})


def labels_among(wanted: set[str], coding: Items, column: pd.Series) -> dict[str, None]:
    """Return which of some labels a column has, and a few more to show in a message."""
    labels = coding.code(column).labels
    return dict.fromkeys([*labels[:12], *wanted.intersection(labels)])


def pack_items(items: Items, centres: list[float], seen: Seen, coded: Coded) -> Shard:
    """Keep of a partition only its outcome and the bitsets of the frequent items."""
    layout = replace(seen.layout, values=seen.layout.values - np.reshape(centres, (-1, 1)))
    bits = np.zeros((len(items.pairs), len(layout.used)), np.uint64)
    for name, column in coded.columns.items():
        codes = {
            items.index[name, label]: code
            for code, label in enumerate(column.labels)
            if (name, label) in items.index
        }
        bits[list(codes)] = layout.select(column.codes, np.array(list(codes.values())))
        for group in column.unions:
            if (name, group) in items.index:
                bits[items.index[name, group]] = rows_with(column, group, layout)
    return Shard(seen.part, layout, seen.labels, replace(items, bits=bits))

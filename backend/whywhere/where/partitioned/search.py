"""The steps of `explore`, each done for all partitions."""

import operator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from whywhere.cluster.runner import Runner, Threads
from whywhere.cluster.workers import Workers
from whywhere.errors import InputError
from whywhere.models.predictions import Predictions
from whywhere.models.shipping import shipped
from whywhere.patterns.bins import CodedColumn, check_bins
from whywhere.patterns.levels import mine_levels, tally_tree
from whywhere.patterns.mining import TooManyPatternsError
from whywhere.patterns.threads import thread_count
from whywhere.patterns.tree import PatternTree, Tallies
from whywhere.where import limit as limits
from whywhere.where.checks import fewest_rows
from whywhere.where.hierarchy import check_groups, with_groups
from whywhere.where.items import OWN_SCORE, Items, attribute_names, no_attributes
from whywhere.where.partitioned import coding, observing, reals
from whywhere.where.partitioned.mined import PartitionedMined
from whywhere.where.partitioned.shards import Shards
from whywhere.where.partitioned.survey import survey
from whywhere.where.partitioned.table import PartitionedTable
from whywhere.where.source import Source
from whywhere.where.statistic import check_metric


def check_partitionable(source: Source, bins: object, algorithm: str) -> None:
    """Refuse what needs all rows in one place."""
    ready = any(isinstance(one, Predictions) for one in (source.prediction, source.baseline))
    refused = {
        "A ranking": source.rank_by is not None,
        "Cutting by divergence": isinstance(bins, str) and bins == "divergence",
        f"The algorithm {algorithm!r}": algorithm != "bitset",
        "A Predictions object": ready,
    }
    for option in filter(refused.get, refused):
        raise InputError(
            f"{option} needs all rows in one process, so it does not work on partitions. "
            "Leave it out, or read the table into memory first.",
            code="needs_rows",
        )


def mine_partitions(
    path: Path,
    scheduler: Any,
    source: Source,
    attributes: Any,
    bins: object,
    groups: object,
    metric: str | None,
    min_support: float,
    max_length: int | None,
    max_patterns: int,
) -> PartitionedMined:
    """Mine a Parquet dataset on a scheduler's workers or, without one, on local threads."""
    runner: Runner = Threads(thread_count()) if scheduler is None else Workers(scheduler)
    table = PartitionedTable(path, runner)
    cuts, named = check_bins(bins, table.head), check_groups(groups or {}, table.head)
    names = attribute_names(table.head, attributes, source.columns)
    chosen = set(named if attributes is None else names)
    bound, telling = observing.settled(source, observing.telling_rows(table, source))
    outcome, features = observing.outcome_of(bound, telling)
    metric = metric or ("error" if outcome.classes else outcome.metrics[0])
    check_metric(metric, outcome)
    with shipped(vars(bound), runner) as parcel:
        seen = runner.keep(partial(observing.see, parcel, telling), table.parts)
        if outcome.centres:
            outcome = reals.centred(outcome, runner, seen)
        items, set_aside = survey(table, names, chosen, cuts)
        items = replace(items, unions=_checked_groups(table, items, named))
        coded = runner.keep(partial(coding.code, items), seen)
        own = coding.own_scores(runner, coded, features) - chosen
    set_aside |= dict.fromkeys(own, OWN_SCORE)
    set_aside = {name: set_aside[name] for name in names if name in set_aside}
    if len(set_aside) == len(names):
        raise no_attributes(set_aside)
    pairs, rows = coding.frequent_pairs(runner, coded, min_support)
    items = replace(
        items,
        cuts={name: its for name, its in items.cuts.items() if name not in own},
        pairs=[pair for pair in pairs if pair[0] not in own],
    )
    centres = list(outcome.centres.values())
    # Changes are tested from their sums alone.
    tested = [] if outcome.compares else centres
    distributions = [reals.population(runner, seen, *one) for one in enumerate(tested)]
    packed = runner.keep(partial(coding.pack_items, items, centres), seen, coded)
    del seen, coded
    shards = Shards(table, packed, rows)
    tree, tallies = _search(shards, items, min_support, max_length, max_patterns)
    return PartitionedMined(
        outcome,
        list(table.head.columns),
        table.rows,
        distributions,
        shards,
        items=items,
        tree=tree,
        tallies=tally_tree(partial(shards.count, sums=True), tree) if centres else tallies,
        min_support=float(min_support),
        set_aside=set_aside,
        source=source,
        default_metric=metric,
        inflation=1.0,
        tested={},
    )


def _checked_groups(
    table: PartitionedTable, items: Items, named: dict[str, dict[str, list[str]]]
) -> dict[str, dict[str, list[str]]]:
    used = {name: groups for name, groups in named.items() if name in items.cuts and groups}
    for name, groups in used.items():
        wanted = set(groups).union(*groups.values())
        labels = table.total(partial(coding.labels_among, wanted, items), name, operator.or_)
        with_groups(CodedColumn(name, np.empty(0, np.int8), list(labels), items.cuts[name]), groups)
    return used


def _search(
    shards: Shards, items: Items, min_support: float, max_length: int | None, max_patterns: int
) -> tuple[PatternTree, Tallies]:
    def search(min_count: int, length: int | None, most: int) -> tuple[PatternTree, Tallies]:
        return mine_levels(
            shards.count, items.attribute, min_count=min_count, max_length=length, limit=most
        )

    limit = min(max_patterns, limits.HIGHEST_LIMIT)
    try:
        return search(fewest_rows(min_support, shards.rows), max_length, limit)
    except TooManyPatternsError:
        pass
    raise limits.too_many_patterns(
        search, items, rows=shards.rows, min_support=min_support, max_length=max_length, limit=limit
    )

"""The result of `explore`."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.models.scores import Confusion
from whywhere.patterns.bitsets import unpack
from whywhere.patterns.threads import in_threads
from whywhere.patterns.tree import Nodes
from whywhere.plots.bars import bar_plot
from whywhere.tables.export import plain, records
from whywhere.where import corrective, storage
from whywhere.where.checks import check_whole
from whywhere.where.findings import adverse_side, choose_findings
from whywhere.where.hierarchy import interval_table
from whywhere.where.inference import LEVEL
from whywhere.where.items import AnyRow
from whywhere.where.marginals import Marginals, measure_marginals
from whywhere.where.metrics import METRICS
from whywhere.where.mined import Mined
from whywhere.where.query import Page, Query, matching, scattered, sort_keys
from whywhere.where.remeasure import measure_elsewhere
from whywhere.where.selection import window
from whywhere.where.sentence import describe_finding, describe_in_words, describe_verdict
from whywhere.where.subsets import Lattice, build_lattice, shapley_values
from whywhere.where.valuations import Valuation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

AnyPattern = Mapping[str, Any]
Sign = Literal["positive", "negative"]

# So many of the strongest corrections are kept ready; a page beyond them takes another pass.
LEADERS = 2_000
FINDINGS = 5


class Subgroups:
    """Every frequent pattern of a table, measured for every metric of the outcome.

    Wherever `metric` is left out, it is `default_metric`. Any dict can stand for a pattern, which
    need not be frequent. Threads may share one result.

    Attributes
    ----------
    metrics, attributes : list of str
    set_aside : dict
        The columns that were not used as attributes, each with the reason.
    cuts : dict
        The cuts of each binned attribute.
    rows_used, rows_left_out : int
        A row without a label, prediction or score is left out.
    positive : str or None
        The class that rates such as ``fpr`` refer to.
    compares : bool
        Whether there is a baseline. Every rate is then a change: the new one less the old.
    """

    def __init__(self, mined: Mined, marginals: dict[str, Marginals] | None = None) -> None:
        self.mined, self._analysed = mined, marginals or {}
        outcome = mined.observed.outcome
        self.metrics = outcome.metrics
        self.default_metric = mined.default_metric
        self.positive, self.compares = outcome.positive, outcome.compares
        self.attributes = list(mined.items.cuts)
        self.cuts = {name: list(cuts) for name, cuts in mined.items.cuts.items() if cuts}
        self.set_aside = dict(mined.set_aside)
        self.min_support = mined.min_support
        self.rows_used, self.rows_left_out = mined.rows, mined.table_rows - mined.rows

    def __len__(self) -> int:
        return len(self.mined.tree) - 1

    def __repr__(self) -> str:
        lines = [
            f"<Subgroups: {len(self):,} patterns of {len(self.attributes)} attributes "
            f"in {self.rows_used:,} rows, at support {self.min_support}>"
        ]
        if self.rows_left_out:
            lines.append(f"Rows left out for lack of an outcome: {self.rows_left_out:,}.")
        lines += [f"{name!r} is set aside: {why}." for name, why in self.set_aside.items()]
        return "\n".join(lines)

    def overall(self, metric: str | None = None) -> float:
        """Return the metric over all rows."""
        return self.mined.statistic(metric or self.default_metric).overall

    def table(
        self,
        metric: str | None = None,
        *,
        prune: float | None = None,
        containing: AnyPattern | None = None,
        limit: int | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        min_support: float | None = None,
        sign: Sign | None = None,
        sort: str = "divergence",
        descending: bool = True,
        also: Sequence[str] = (),
        max_q: float | None = None,
        row: AnyRow | None = None,
    ) -> pd.DataFrame:
        """Return the patterns, highest divergence first.

        Parameters
        ----------
        prune : float, optional
            Drop a pattern if one of its items changes the divergence by this much or less.
        containing : dict, optional
            Keep this pattern and its supersets.
        limit : int, optional
            Return the first rows only, which is much faster on a large result.
        min_length, max_length, min_support, sign : optional
            Keep the patterns within these bounds, or whose divergence has this sign.
        sort : str
            A numeric column. Undefined values come last, whether `descending` or not.
        also : list of str
            Other metrics, which add columns such as ``fnr_rate``, ``fnr_divergence``, ``fnr_t``.
        max_q : float, optional
            Keep the patterns whose q is at most this: 0.05 keeps the significant ones.
        row : int or dict, optional
            Keep the patterns that a row belongs to: its position, or its values by column.

        Returns
        -------
        DataFrame
            pattern, length, count, support, denominator, rate, divergence, t, low, high, q
        """
        filters = (prune, containing, min_length, max_length, min_support, sign)
        query = Query(metric or self.default_metric, *filters, sort, descending, also, max_q, row)
        keys = sort_keys(self.mined, query)
        return self._frame(query, window(self._matching(query), keys, *_span(0, limit)))

    def findings(
        self,
        metric: str | None = None,
        *,
        limit: int = FINDINGS,
        sign: Sign | None = None,
        row: AnyRow | None = None,
    ) -> pd.DataFrame:
        """Return a few significant subgroups that overlap little, the clearest first.

        By default they are those that fare worse, or both kinds if the metric has no worse side;
        `sign` chooses a side. With `row`, only subgroups that it belongs to are considered. The
        table is empty if nothing stands out, which `verdict` puts into words.

        Returns
        -------
        DataFrame
            The columns of `table`; `extra`, the errors (or the sum of the values) beyond what the
            overall rate would give; and `sentence`.
        """
        check_whole("limit", limit, least=0)
        mined, query = self.mined, Query(metric or self.default_metric, sign=sign)
        significant = self._matching(Query(query.metric, max_q=LEVEL, row=row))
        nodes = choose_findings(mined, query.metric, significant, self._side(query), limit)
        frame, statistic = mined.frame(nodes, query.metric), mined.statistic(query.metric)
        excess = statistic.effect(mined.tallies[nodes]) * frame["denominator"]
        frame["extra"] = -excess if statistic.metric.complement_of else excess
        rows: list[Any] = frame.to_dict("records")
        sentences = [describe_finding(one, statistic, mined.observed.outcome) for one in rows]
        return frame.assign(sentence=pd.array(sentences, "str"))

    def verdict(self, metric: str | None = None, *, sign: Sign | None = None) -> str:
        """Say in words whether any subgroup stands out."""
        query = Query(metric or self.default_metric, sign=sign)
        return describe_verdict(
            not self.findings(metric, limit=1, sign=sign).empty,
            len(self),
            self._side(query),
            self.mined.statistic(query.metric),
            self.mined.observed.outcome,
        )

    def remeasure(
        self,
        table: pd.DataFrame,
        metric: str | None = None,
        *,
        patterns: Iterable[AnyPattern] | None = None,
        model: Any = None,
        baseline: Any = None,
        rank_value: Valuation | None = None,
    ) -> pd.DataFrame:
        """Measure the findings, or given `patterns`, on another table with the same cuts.

        The outcome comes from the same columns or model. `model`, `baseline` and `rank_value`
        replace the original ones, which a saved or copied result keeps only if they are columns.

        Returns
        -------
        DataFrame
            The columns of `table`; `overall`, the rate of all the new rows; and `holds`: the
            pattern is significant there, in the same direction as here.
        """
        metric = metric or self.default_metric
        source = self.mined.source.for_other_rows(model, baseline, rank_value)
        chosen = self.findings(metric)["pattern"] if patterns is None else patterns
        return measure_elsewhere(self.mined, table, source, chosen, metric)

    def hierarchy(self, attribute: str, metric: str | None = None) -> pd.DataFrame:
        """Return the intervals of a numeric attribute, each before those within it.

        To the columns of `table` it adds the ends `above` and `up_to`, NaN if open, and `depth`.
        """
        return interval_table(self.mined, attribute, metric or self.default_metric)

    def page(self, query: Query, *, offset: int = 0, limit: int | None) -> Page:
        """Return part of `table`, with `corrective`: whether the pattern has a corrective item."""
        keep = self._matching(query)
        nodes = window(keep, sort_keys(self.mined, query), *_span(offset, limit))
        marks = unpack(self._marginals(query.metric).corrected)[nodes]
        return Page(int(np.count_nonzero(keep)), self._frame(query, nodes).assign(corrective=marks))

    def points(self, query: Query, *, limit: int) -> pd.DataFrame:
        """Return patterns for a scatter: all if few, else the extremes and an even spread."""
        check_whole("limit", limit, least=0)
        return self._frame(query, scattered(self.mined, query, self._matching(query), limit))

    def items(self) -> pd.DataFrame:
        """Return the frequent items by attribute, commonest first: attribute, value, count."""
        items = self.mined.items
        frame = self._item_frame().assign(count=items.counts)
        order = np.lexsort([items.label_rank[:-1], -items.counts, items.attribute])
        return frame.iloc[order].reset_index(drop=True)

    def describe(self, pattern: AnyPattern, metric: str | None = None) -> dict[str, Any]:
        """Return one pattern's row of the table."""
        resolved, tallies = self.mined.tally(pattern)
        columns = self.mined.columns([resolved], tallies, metric or self.default_metric)
        return {name: values.item() for name, values in columns.items()}

    def sentence(self, pattern: AnyPattern, metric: str | None = None) -> str:
        """Say in one sentence how the subgroup differs."""
        statistic = self.mined.statistic(metric or self.default_metric)
        row = self.describe(pattern, metric)
        return describe_in_words(row, statistic, self.mined.observed.outcome)

    def positions(self, pattern: AnyPattern) -> NDArray[np.int64]:
        """Return the positions of the subgroup's rows in the table, without those left out."""
        return self.mined.positions(pattern)

    def rows(self, pattern: AnyPattern) -> pd.DataFrame:
        """Return the subgroup's rows."""
        return self.mined.rows_of(pattern)

    def confusion(self, pattern: AnyPattern) -> Confusion | None:
        """Return the subgroup's confusion matrix, or None if the outcome has no classes."""
        return self.mined.confusion(pattern)

    def shapley(self, pattern: AnyPattern, metric: str | None = None) -> pd.Series:
        """Split the pattern's divergence among its items (Eq. 6.7), indexed by attribute."""
        return shapley_values(self.mined, pattern, metric or self.default_metric)

    def lattice(self, pattern: AnyPattern, metric: str | None = None) -> Lattice:
        """Return all subsets of the pattern, and the steps between them (§6.4.4)."""
        return build_lattice(self.mined, pattern, metric or self.default_metric)

    def global_divergence(self, metric: str | None = None) -> pd.DataFrame:
        """Return each item's effect in all contexts (Eq. 6.10) and alone, highest first.

        The columns are attribute, value, global and individual.
        """
        statistic = self.mined.statistic(metric or self.default_metric)
        frame = self._item_frame()
        influence = self._marginals(statistic.metric.name).influence
        alone = statistic.columns(self.mined.tallies[1 : 1 + len(frame)])["divergence"]
        influence = 0.0 - influence if statistic.metric.complement_of else influence
        influence = np.where(np.isnan(alone), np.nan, influence)
        frame["global"], frame["individual"] = influence, alone
        order = np.lexsort((self.mined.items.label_rank[:-1], -influence))
        return frame.iloc[order].reset_index(drop=True)

    def corrective_items(
        self,
        metric: str | None = None,
        *,
        pattern: AnyPattern | None = None,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """Return the items that bring a divergence nearer to zero, largest factor first.

        The columns are pattern, attribute, value, before, after, factor and t. With `pattern`,
        only that pattern's are listed.
        """
        metric = metric or self.default_metric
        return self.corrective_page(metric, pattern=pattern, limit=limit).table

    def corrective_page(
        self, metric: str, *, pattern: AnyPattern | None = None, offset: int = 0, limit: int | None
    ) -> Page:
        """Return part of `corrective_items`."""
        mined, (start, stop) = self.mined, _span(offset, limit)
        shown, statistic = mined.statistic(metric), mined.statistic(self.mined.analysed_as(metric))
        if pattern is None:
            marginals = self._marginals(metric)
            total = int(marginals.corrections[0])
            if LEADERS <= len(marginals.leaders) < stop and start < total:
                marginals = measure_marginals(mined, statistic, stop)
            # The k strongest steps end in the k nodes whose own strongest steps are strongest.
            steps = corrective.steps_into(mined, marginals.leaders[:stop])
            steps = corrective.ranked_corrections(mined, statistic, steps)
        else:
            steps = corrective.steps_from(mined, pattern)
            steps = corrective.ranked_corrections(mined, statistic, steps)
            total = steps.shape[1]
        return Page(total, corrective.corrective_table(mined, shown, steps[:, start:stop]))

    def to_dict(self, metric: str | None = None, *, limit: int | None = 100) -> dict[str, Any]:
        """Return the settings, the overall values and the leading patterns as strict JSON."""
        facts = ("min_support", "rows_used", "rows_left_out", "positive", "compares")
        names = (*facts, "attributes", "cuts", "set_aside")
        return {name: plain(getattr(self, name)) for name in names} | {
            "patterns": len(self),
            "overall": plain({name: self.overall(name) for name in self.metrics}),
            "metric": metric or self.default_metric,
            "table": records(self.table(metric, limit=limit)),
        }

    def plot(
        self,
        metric: str | None = None,
        *,
        pattern: AnyPattern | None = None,
        prune: float | None = None,
        limit: int = 10,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw the most divergent patterns as bars or, given a `pattern`, its Shapley values."""
        title = METRICS[self.mined.statistic(metric or self.default_metric).metric.name].title
        if pattern is None:
            top = self.table(metric, prune=prune, limit=limit)
            values, heading = top.set_index("pattern")["divergence"], "Most divergent subgroups"
        else:
            values = self.shapley(pattern, metric).sort_values(ascending=False)
            heading = str(self.mined.checked(pattern))
        return bar_plot(values, title=heading, label=f"Divergence of the {title}", ax=ax)

    def save(self, directory: str | Path) -> None:
        """Write the result, with every metric's q-values, pruning and corrections worked out."""
        folder = Path(directory)
        storage.prepare(folder)
        analysed = list(dict.fromkeys(map(self.mined.analysed_as, self.metrics)))

        def write(metric: str) -> None:
            storage.save_arrays(folder, metric, self._marginals(metric, keep=False))
            storage.save_arrays(folder, metric, self.mined.significance(metric, keep=False))

        in_threads([partial(write, metric) for metric in analysed], worthwhile=len(self) > 10_000)
        storage.save_mined(folder, self.mined, analysed)

    @classmethod
    def load(cls, directory: str | Path, table: pd.DataFrame | None = None) -> "Subgroups":
        """Open a saved result. `table` is the one that was explored, unless partitions were."""
        return cls(*storage.load_mined(Path(directory), table))

    def _side(self, query: Query) -> int:
        if query.sign:
            return 1 if query.sign == "positive" else -1
        return adverse_side(self.mined.statistic(query.metric), compares=self.compares)

    def _marginals(self, metric: str, *, keep: bool = True) -> Marginals:
        name = self.mined.analysed_as(metric)
        found = self._analysed.get(name) or measure_marginals(
            self.mined, self.mined.statistic(name), LEADERS
        )
        return self._analysed.setdefault(name, found) if keep else found

    def _matching(self, query: Query) -> NDArray[np.bool_]:
        margins = None if query.prune is None else self._marginals(query.metric).smallest
        return matching(self.mined, query, margins)

    def _frame(self, query: Query, nodes: Nodes) -> pd.DataFrame:
        return self.mined.frame(nodes, query.metric, query.also)

    def _item_frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.mined.items.pairs, columns=["attribute", "value"], dtype="str")


def _span(offset: int, limit: int | None) -> tuple[int, int]:
    check_whole("offset", offset, least=0)
    if limit is not None:
        check_whole("limit", limit, least=0)
    return offset, 2**62 if limit is None else offset + limit

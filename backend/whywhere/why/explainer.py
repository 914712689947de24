"""The entry point of "why": explain single predictions of one model."""

from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd

from whywhere.errors import InputError
from whywhere.models.binding import BoundModel, bind
from whywhere.models.predictions import listed
from whywhere.patterns.bins import check_bins
from whywhere.tables.kinds import checked_table
from whywhere.tables.labels import value_label
from whywhere.why.arguments import class_index
from whywhere.why.background import Background, Row
from whywhere.why.comparison import METHODS, Comparison
from whywhere.why.counterfactuals.finding import find
from whywhere.why.counterfactuals.request import Bounds
from whywhere.why.differences import differences
from whywhere.why.explanation import Explanation, Prediction
from whywhere.why.hybrids import Hybrids
from whywhere.why.lace import Lace
from whywhere.why.lime.core import Settings
from whywhere.why.lime.result import Lime
from whywhere.why.lime.rows import explain_row, explain_words
from whywhere.why.lockstep import in_lockstep
from whywhere.why.lore.result import Lore
from whywhere.why.lore.rules import LoreSearch
from whywhere.why.summary import Summary, summarize

# Raise this whenever the same request may give another explanation: stored ones then expire.
METHOD_VERSION = 1


class Explainer:
    """Explains a model's predictions, row by row, with LACE (Pastor and Baralis, 2019).

    One explainer may be shared between threads. The same request always gives the same result.

    Parameters
    ----------
    model
        A fitted estimator or pipeline, a loaded model, or a function of a DataFrame.
    background : DataFrame
        Typical rows, usually the training data. Columns that the model does not read are ignored.
    bins : dict, optional
        Cuts by column, such as ``{"age": [24, 44]}``. Rules print these columns by their bins,
        and other numbers by intervals fitted to the model.
    random_state : int
        Seeds every sample.
    features, classes : list, optional
        The columns that the model reads and the names of its classes, where it does not say.
    threshold, positive : optional
        Predict the class `positive` where its probability is at least `threshold`.

    Examples
    --------
    >>> rows = pd.DataFrame({"owner": ["yes", "no"] * 50, "age": range(100)})
    >>> def lend(table):
    ...     return ((table["owner"] == "yes") & (table["age"] > 29)).astype(float)
    >>> explanation = Explainer(lend, rows).lace({"owner": "yes", "age": 50})
    >>> print(explanation.rules[0].pattern)
    owner=yes, age>29
    >>> explanation.differences.round(2).to_dict()
    {'owner': 0.5, 'age': 0.3}
    """

    def __init__(
        self,
        model: Any,
        background: pd.DataFrame,
        *,
        bins: Mapping[str, Sequence[float]] | str | None = None,
        random_state: int = 0,
        features: Sequence[str] | None = None,
        classes: Sequence[Any] | None = None,
        threshold: float | None = None,
        positive: Any = None,
    ) -> None:
        table = checked_table(background, argument="background")
        if not isinstance(random_state, Integral) or random_state < 0:
            raise InputError(f"random_state={random_state!r} must be a whole number, 0 or more.")
        cuts = check_bins(bins, table)
        self._model: BoundModel = bind(
            model, table, features=features, classes=classes, threshold=threshold, positive=positive
        )
        self._background: Background = Background(self._model, table, cuts, int(random_state))
        self._latest: tuple[Any, Lace] | None = None

    def lace(
        self, row: Row, for_class: Any = None, *, check: bool = True, k: int | None = None
    ) -> Explanation:
        """Explain the prediction for one row.

        Parameters
        ----------
        row : Series or dict
            It need not be in the background.
        for_class : optional
            The class whose probability the differences refer to. Default: the predicted class.
        check : bool
            Check the rules against the model. If false, return L3's local rules as they are.
        k : int, optional
            The number of neighbours. Default: chosen for this row.
        """
        index = class_index(for_class, self._model.classes)
        most = len(self._background.pool)
        if k is not None and not (isinstance(k, Integral) and 1 <= k <= most):
            raise InputError(f"k={k!r} must be a whole number of neighbours from 1 to {most:,}.")
        hybrids = self._hybrids(row)
        # Comparing classes asks about the same row again, which then needs no model call.
        request = ([(cell.code, value_label(cell.value)) for cell in hybrids.cells], check, k)
        latest = self._latest
        if latest is None or latest[0] != request:
            self._latest = latest = (request, Lace(hybrids, check=check, k=k and int(k)))
        return latest[1].explanation(index)

    def lime(
        self,
        row: Row,
        for_class: Any = None,
        max_features: int = 10,
        samples: int = 5000,
        *,
        words: str | None = None,
    ) -> Lime:
        """Fit a linear model around one row, with LIME (Ribeiro, Singh and Guestrin, 2016).

        Parameters
        ----------
        max_features : int
            How many attributes get a weight.
        samples : int
            How many variations of the row the linear model is fitted to.
        words : str, optional
            A text column. Its words then get the weights, instead of the attributes.
        """
        index = class_index(for_class, self._model.classes)
        settings = Settings(max_features, samples, self._background.seed)
        if words is None:
            return explain_row(self._hybrids(row), index, settings)
        return explain_words(self._hybrids(row), str(words), index, settings)

    def lore(self, row: Row) -> Lore:
        """Find a row's rule and counterfactual rules, with LORE (Guidotti et al., 2018)."""
        return LoreSearch(self._hybrids(row)).explanation()

    def counterfactuals(
        self,
        row: Row,
        to: Any = None,
        fixed: Sequence[str] = (),
        *,
        bounds: Bounds | None = None,
        count: int = 3,
        extra_changes: int = 0,
    ) -> pd.DataFrame:
        """Return rows with another prediction, by the fewest and smallest changes that are found.

        The frame has the model's columns, and is empty if none is found. Its `attrs` list each
        row's changes and prediction.

        Parameters
        ----------
        to : optional
            The class to reach, or a regressor's ``(low, high)``. Default: any other prediction.
        fixed : list of str
            Attributes that must not change.
        bounds : dict, optional
            By attribute, ``(low, high)`` for a number or date, where None is an open end, or a
            list of the allowed categories.
        count : int
            The most rows to return.
        extra_changes : int
            Also return rows with up to this many changes more than the fewest.
        """
        return find(self._hybrids(row), to, fixed, bounds or {}, count, extra_changes)

    def compare(
        self, row: Row, for_class: Any = None, *, methods: Sequence[str] = tuple(METHODS)
    ) -> Comparison:
        """Run several methods on one row, each with its defaults, and compare what they find."""
        runs: dict[str, Any] = {
            "lace": lambda: self.lace(row, for_class),
            "lime": lambda: self.lime(row, for_class),
            "lore": lambda: self.lore(row),
            "counterfactuals": lambda: self.counterfactuals(row),
        }
        if isinstance(methods, str) or not set(methods) <= set(runs):
            raise InputError(f"methods={methods!r} must be a list of some of {listed(list(runs))}.")
        return Comparison(**{name: run() for name, run in runs.items() if name in methods})

    def difference(self, row: Row, attributes: Sequence[str], for_class: Any = None) -> float:
        """Return the prediction difference of omitting these attributes together: a user rule."""
        index = class_index(for_class, self._model.classes)
        omitted = self._background.attributes(attributes)
        hybrids = self._hybrids(row)
        found = differences(hybrids, [omitted])[0]
        if index is None:
            index = int(self._model.decide(hybrids.own_output()[None])[0])
        return float(found.mean[index])

    def predict(self, row: Row) -> Prediction:
        """Return the class and probabilities of one row, for one small model call."""
        own, classes = self._hybrids(row).own_output(), self._model.classes
        if not classes:
            return Prediction(float(own[0]), pd.Series(dtype=float))
        return Prediction(classes[self._model.decide(own[None])[0]], pd.Series(own, classes))

    def summarize(self, rows: pd.DataFrame | Iterable[Row], *, scheduler: Any = None) -> Summary:
        """Explain each row for its predicted class, and average the results by class.

        With `scheduler`, a Dask scheduler's address or a client, its workers share the rows.
        """
        return summarize(list(self.lace_each(rows, scheduler=scheduler)))

    def lace_each(
        self, rows: pd.DataFrame | Iterable[Row], *, scheduler: Any = None
    ) -> Generator[Explanation, None, None]:
        """Yield what `lace` gives for each row, in order. For trees it is faster than a loop."""
        if isinstance(rows, pd.DataFrame):
            # Unlike iterrows, this keeps each column's type.
            rows = checked_table(rows, argument="rows").to_dict("records")
        if scheduler is not None:
            from whywhere.why.spreading import explain_on_workers

            yield from explain_on_workers(self, list(rows), scheduler)
        elif self._model.rowwise:
            yield from in_lockstep(
                self._background, rows, lambda one: Lace(one, check=True, k=None).explanation(None)
            )
        else:
            yield from map(self.lace, rows)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts afresh, from the model's own columns."""
        background = self._background
        cuts = {name: its for name, its in background.cuts.items() if name in background.table}
        make = partial(Explainer, bins=cuts, random_state=background.seed)
        return make, (self._model, background.table)

    def __repr__(self) -> str:
        rows, width = self._background.table.shape
        return f"Explainer of {width:,} attributes, against {rows:,} background rows"

    def _hybrids(self, row: Row) -> Hybrids:
        return Hybrids(self._background, self._background.cells(row))

"""LORE's decision tree, whose splits are read back as sets of raw values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whywhere.why.axes import Axis
from whywhere.why.columns import Flags, Floats, Ints

# A split must set right about this many rows.
_SMALLEST_GAIN = 1.5
_FEATURE_BUDGET = 1_000


@dataclass(frozen=True, eq=False)
class Leaf:
    """For each attribute on the path: which of its `Tree.values` lead here."""

    label: int
    rows: int
    allowed: dict[int, Flags]


class Tree:
    """A number enters as its rank, and a category as one yes-or-no feature for each value."""

    def __init__(self, axes: Sequence[Axis]) -> None:
        self.values: dict[int, Ints] = {}
        self._features: list[tuple[int, NDArray[np.float32]]] = []
        for axis in axes:
            own = axis.cell.code
            values = axis.codes
            if own not in values:
                values = np.insert(values, _place_of_own(axis), own)
            self.values[axis.attribute] = values
            if axis.numbers is not None:
                features = [np.arange(len(values))]
            else:
                common = values[values != own][: max(2, _FEATURE_BUDGET // len(axes))]
                features = [values == code for code in (own, *common)]
            self._features += [(axis.attribute, f.astype(np.float32)) for f in features]

    def fit(self, rows: Ints, labels: Ints, weights: Floats, *, exact: bool) -> None:
        """Fit the tree. The first row outweighs all its rivals, so its leaf has its class."""
        from sklearn.tree import DecisionTreeClassifier

        weights = weights.copy()
        weights[0] = 1 + weights[labels != labels[0]].sum()
        self._tree = DecisionTreeClassifier(
            min_impurity_decrease=0 if exact else 2 * _SMALLEST_GAIN / weights.sum(), random_state=0
        ).fit(self._encoded(rows), labels, sample_weight=weights)

    def predict(self, rows: Ints) -> Ints:
        return np.asarray(self._tree.predict(self._encoded(rows)))

    def leaves(self) -> Iterator[Leaf]:
        """Yield the largest subtrees that give one class, with the conditions of each merged."""
        tree = self._tree.tree_
        left, right = tree.children_left, tree.children_right
        labels = self._tree.classes_[tree.value[:, 0].argmax(axis=1)]
        for node in np.flatnonzero(left >= 0)[::-1]:  # Children come after their parents.
            labels[node] = labels[left[node]] if labels[left[node]] == labels[right[node]] else -1
        waiting: list[tuple[int, dict[int, Flags]]] = [(0, {})]
        while waiting:
            node, allowed = waiting.pop()
            if labels[node] >= 0:
                yield Leaf(int(labels[node]), int(tree.n_node_samples[node]), allowed)
                continue
            attribute, feature = self._features[tree.feature[node]]
            low = feature <= tree.threshold[node]
            for child, side in ((left[node], low), (right[node], ~low)):
                waiting.append((child, allowed | {attribute: side & allowed.get(attribute, True)}))

    def _encoded(self, rows: Ints) -> NDArray[np.float32]:
        places = {}
        for attribute, values in self.values.items():
            order = values.argsort()
            places[attribute] = order[values.searchsorted(rows[:, attribute], sorter=order)]
        return np.stack([feature[places[attribute]] for attribute, feature in self._features]).T


def _place_of_own(axis: Axis) -> int:
    """Return the rank of the row's value. A missing one comes first."""
    number = axis.number_of(axis.cell)
    if axis.numbers is None or number is None:
        return 0
    return int(axis.numbers.searchsorted(number))

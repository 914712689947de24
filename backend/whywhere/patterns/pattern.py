"""A conjunction of items, at most one for each attribute."""

from collections.abc import ItemsView, Iterable, Iterator, Mapping


class Pattern(Mapping[str, str]):
    """An immutable, hashable mapping from column to value label.

    It equals any mapping with the same items, in whatever order.

    Examples
    --------
    >>> pattern = Pattern({"age": "≤24", "sex": "Male"})
    >>> print(pattern)
    age≤24, sex=Male
    >>> pattern == {"sex": "Male", "age": "≤24"}
    True
    """

    __slots__ = ("_labels",)

    def __init__(self, items: Mapping[str, str] | Iterable[tuple[str, str]] = ()) -> None:
        self._labels = dict(items)

    def __getitem__(self, attribute: str) -> str:
        return self._labels[attribute]

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def __len__(self) -> int:
        return len(self._labels)

    def items(self) -> ItemsView[str, str]:
        return self._labels.items()

    def __hash__(self) -> int:
        return hash(frozenset(self._labels.items()))

    def __reduce__(self) -> tuple[type["Pattern"], tuple[dict[str, str]]]:
        return Pattern, (self._labels,)

    def __repr__(self) -> str:
        return f"Pattern({self._labels!r})"

    def __str__(self) -> str:
        return ", ".join(item_text(*item) for item in self._labels.items()) or "(all rows)"


def item_text(attribute: str, label: str) -> str:
    """Write one item as people read it: ``sex=Male``, ``age>44``."""
    joint = "" if label.startswith(("≤", "≥", "<", ">", "≠", "∉")) else "="
    return f"{attribute}{joint}{label}"

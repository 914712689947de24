"""Refusing a search that has too many patterns, with settings that are known to work."""

from collections.abc import Callable, Iterable

from whywhere.errors import LimitError
from whywhere.patterns.layout import Layout
from whywhere.patterns.mining import TooManyPatternsError, mine
from whywhere.patterns.tree import PatternTree, Tallies
from whywhere.where.checks import fewest_rows
from whywhere.where.items import Items

MAX_PATTERNS = 10_000_000
# mlxtend keeps a Python set for each pattern.
MAX_TEXTBOOK_PATTERNS = 1_000_000
# Nodes are numbered with 32 bits.
HIGHEST_LIMIT = 2_000_000_000
# Alternatives are tried up to this size only, which keeps the refusal quick.
TRIAL_PATTERNS = 300_000
SUPPORTS = (1, 0.9, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)


def _share(support: float) -> str:
    """Give both spellings: the library takes a share, and the app a percentage."""
    return f"{support:g} ({100 * support:g}%)"


def count_frequent(
    items: Items, layout: Layout, min_count: int, max_length: int | None, limit: int
) -> tuple[PatternTree, Tallies]:
    """Search without sums, and with only the items that reach `min_count`."""
    rare = items.counts.searchsorted(min_count)
    bits, attribute, counting = items.bits[rare:], items.attribute[rare:], layout.without_values()
    return mine(bits, attribute, counting, min_count=min_count, max_length=max_length, limit=limit)


def too_many_patterns(
    search: Callable[[int, int | None, int], tuple[PatternTree, Tallies]],
    items: Items,
    *,
    rows: int,
    min_support: float,
    max_length: int | None,
    limit: int,
) -> LimitError:
    """Word the refusal, after running the alternatives that it names.

    `search` takes the fewest rows, the most items and the most patterns.
    """

    def last_that_works(
        settings: Iterable[tuple[float, int | None]],
    ) -> tuple[float, int | None, int] | None:
        best = None
        for support, length in settings:
            try:
                most = min(limit, max(TRIAL_PATTERNS, len(items.pairs)))
                tree, _ = search(fewest_rows(support, rows), length, most)
            except TooManyPatternsError:
                break
            if len(tree) > 1:
                best = support, length, len(tree) - 1
        return best

    ways = []
    if found := last_that_works((one, max_length) for one in SUPPORTS if one > min_support):
        ways.append(f"a minimum support of {_share(found[0])} for {found[2]:,} patterns")
    if found := last_that_works((min_support, one) for one in range(1, min(max_length or 32, 32))):
        ways.append(f"a maximum length of {found[1]} for {found[2]:,} patterns")
    return LimitError(
        f"More than {limit:,} patterns reach a support of {_share(min_support)}, which is past "
        f"the limit. Use {', or '.join([*ways, 'fewer attributes'])}.",
        code="too_many_patterns",
    )

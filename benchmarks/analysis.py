"""Global divergence and pruning beside divexplorer, and the memory for millions of patterns."""

import tempfile

import numpy as np

from benchmarks.harness import Result, peak_memory
from benchmarks.subgroups import explore, peer_patterns, require, text_table, timed
from whywhere.where.warmup import warm_up

# Not a round number: the package lets rounding decide a contribution that equals the threshold.
EPSILON = 0.020137


def _against_peer(support: float) -> Result:
    from divexplorer import DivergencePatternProcessor

    table = text_table("adult")
    patterns = peer_patterns(table, support)
    # A result remembers its analysis, so each repeat gets one that has none yet.
    fresh = [explore(table, support) for _ in range(5)]

    def ours() -> tuple[list[float], int]:
        found = fresh.pop()
        influence = found.global_divergence("fpr")["global"]
        return sorted(influence), len(found.table("fpr", prune=EPSILON))

    def theirs() -> tuple[list[float], int]:
        processor = DivergencePatternProcessor(patterns, "fp")
        influence = processor.global_shapley_value().values()
        return sorted(influence), len(processor.redundancy_pruning(EPSILON)) - 1

    our_time, (influence, kept) = timed(ours, len(fresh))
    peer_time, (peer_influence, peer_kept) = timed(theirs, 1)
    require(kept == peer_kept, f"the pruned table: {kept} against {peer_kept} patterns")
    # One undefined rate makes the package's value NaN.
    if not np.isnan(peer_influence).any():
        require(np.allclose(influence, peer_influence, atol=1e-12), "global divergence")
    return Result(
        f"Global divergence and pruning, Adult at {support}",
        peer_time / our_time,
        "× divexplorer",
        at_least=100,
        detail=f"{len(patterns) - 1:,} patterns; {our_time:.4f} s against {peer_time:.1f} s",
    )


def analyse_german(support: float) -> None:
    found = explore(text_table("german"), support)
    found.global_divergence("fpr")
    found.table("fpr", prune=EPSILON)
    with tempfile.TemporaryDirectory() as directory:
        found.save(directory)


def run(quick: bool) -> list[Result]:
    warm_up()
    support = 0.3 if quick else 0.01
    memory = Result(
        f"Peak memory, German at {support}",
        peak_memory(analyse_german, support) / 1e6,
        "MB",
        at_most=1000,
        detail=f"{len(explore(text_table('german'), support)):,} patterns: mining, global "
        "divergence, pruning and saving, with the interpreter and its libraries",
    )
    return [_against_peer(support), memory]

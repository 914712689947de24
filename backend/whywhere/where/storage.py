"""A result on disk: one JSON file, and arrays that are memory-mapped when it is loaded."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import InputError
from whywhere.models.predictions import Aligned
from whywhere.patterns.layout import Layout
from whywhere.patterns.tree import PatternTree, Tallies
from whywhere.tables.kinds import checked_table, require_column
from whywhere.where.items import Items
from whywhere.where.marginals import Marginals
from whywhere.where.mined import Mined
from whywhere.where.outcomes import Observed, Outcome
from whywhere.where.partitioned.mined import PartitionedMined
from whywhere.where.significance import Significance
from whywhere.where.source import Source

FORMAT_VERSION = 1
MANIFEST = "subgroups.json"
_SETTINGS = ("min_support", "set_aside", "default_metric", "inflation")


def prepare(directory: Path) -> None:
    """Make sure that nothing is overwritten: a loaded result may still be reading its files."""
    directory.mkdir(parents=True, exist_ok=True)
    if (directory / MANIFEST).exists():
        raise InputError(f"{directory} already holds saved subgroups. Choose another directory.")


def save_arrays(directory: Path, prefix: str, holder: Any) -> None:
    """Write each array of a dataclass to a file of its own."""
    for field in fields(holder):
        if isinstance(array := getattr(holder, field.name), np.ndarray):
            np.save(directory / f"{prefix}.{field.name}.npy", array, allow_pickle=False)


def save_mined(directory: Path, mined: Mined, analysed: list[str]) -> None:
    """Write the search. The manifest comes last, so that half a result is never loaded."""
    observed = mined.observed
    parts: dict[str, Any] = {"items": mined.items, "tree": mined.tree, "tallies": mined.tallies}
    partitioned = {"columns": mined.column_names} if isinstance(mined, PartitionedMined) else None
    if not partitioned:
        parts |= {"layout": observed.layout, "labels": observed.labels}
    for prefix, holder in parts.items():
        if holder is not None:
            save_arrays(directory, prefix, holder)
    np.save(directory / "tree.first_child.npy", mined.tree.first_child)
    manifest = {
        "format_version": FORMAT_VERSION,
        "table_rows": mined.table_rows,
        "partitioned": partitioned,
        "outcome": asdict(observed.outcome),
        "cuts": mined.items.cuts,
        "periods": mined.items.periods,
        "unions": mined.items.unions,
        "source": mined.source.to_dict(),
        "default_metric": mined.default_metric,
        "inflation": mined.inflation,
        "items": mined.items.pairs,
        "min_support": mined.min_support,
        "set_aside": mined.set_aside,
        "analysed": analysed,
    }
    (directory / MANIFEST).write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def load_mined(directory: Path, table: pd.DataFrame | None) -> tuple[Mined, dict[str, Marginals]]:
    """Return the search, and the marginals that were saved with it, by metric."""
    try:
        manifest = json.loads((directory / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"These subgroups were saved in format {manifest['format_version']}, and this "
                f"version of whywhere reads format {FORMAT_VERSION}. Explore the table again."
            )
        return _load(directory, manifest, table)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise InputError(f"{directory} holds no complete saved subgroups: {error}") from error


def _load(
    directory: Path, manifest: dict[str, Any], table: pd.DataFrame | None
) -> tuple[Mined, dict[str, Marginals]]:
    def array(name: str) -> NDArray[Any]:
        # Copy-on-write: for a read-only array numba would compile every kernel again.
        return np.asarray(np.load(directory / f"{name}.npy", mmap_mode="c", allow_pickle=False))

    def restore(kind: Any, prefix: str, **known: Any) -> Any:
        names = (field.name for field in fields(kind) if field.name not in known)
        return kind(**known, **{name: array(f"{prefix}.{name}") for name in names})

    outcome = Outcome(**manifest["outcome"])
    tree = restore(PatternTree, "tree")
    vars(tree)["first_child"] = array("tree.first_child")
    pairs = [(name, label) for name, label in manifest["items"]]
    coding = {name: manifest[name] for name in ("cuts", "periods", "unions")}
    found = {
        "items": restore(Items, "items", pairs=pairs, **coding),
        "tree": tree,
        "tallies": restore(Tallies, "tallies"),
        "source": Source(**manifest["source"]),
        "tested": {metric: restore(Significance, metric) for metric in manifest["analysed"]},
        **{name: manifest[name] for name in _SETTINGS},
    }
    mined: Mined
    if partitioned := manifest.get("partitioned"):
        rows = manifest["table_rows"]
        mined = PartitionedMined(outcome, partitioned["columns"], rows, [], None, **found)
    else:
        labels = restore(Aligned, "labels", classes=outcome.classes) if outcome.classes else None
        observed = Observed(outcome, restore(Layout, "layout"), labels)
        mined = Mined(_explored(table, manifest), observed, **found)
    return mined, {metric: restore(Marginals, metric) for metric in manifest["analysed"]}


def _explored(given: pd.DataFrame | None, manifest: dict[str, Any]) -> pd.DataFrame:
    table = checked_table(given, argument="The table").copy(deep=False)
    if manifest["table_rows"] != len(table):
        raise InputError(
            f"These subgroups were found in a table of {manifest['table_rows']:,} rows, "
            f"but this one has {len(table):,}."
        )
    for name in manifest["cuts"]:
        require_column(table, name, argument="an attribute of the saved subgroups")
    return table

"""Whole commands, from the start of the process to its end."""

import compileall
import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import whywhere as ww
from benchmarks.harness import Result
from benchmarks.subgroups import require, timed

WHYWHERE = str(Path(sys.executable).with_name("whywhere"))
EXPLORE = (
    "--target recidivism --prediction predicted --metric fpr --min-support 0.1 --limit 20 "
    "--bins age=24,44 --bins priors=0,3 --bins stay=7,93 --format csv"
)
PEER_SCRIPT = """
import sys
import pandas as pd
from divexplorer import DivergenceExplorer

table = pd.read_csv(sys.argv[1])
for name, cuts in {"age": [24, 44], "priors": [0, 3], "stay": [7, 93]}.items():
    table[name] = pd.cut(table[name], [-float("inf"), *cuts, float("inf")]).astype(str)
table["fp"] = table.pop("predicted").where(table.pop("recidivism") == 0)
found = DivergenceExplorer(table).get_pattern_divergence(0.1, boolean_outcomes=["fp"])
print(found.nlargest(20, "fp_div").to_csv())
"""


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def ratio(case: str, ours: float, peer: float, at_most: float) -> Result:
    detail = f"{1000 * ours:.0f} ms against {1000 * peer:.0f} ms"
    return Result(case, ours / peer, "×", at_most=at_most, detail=detail)


def run(quick: bool) -> Iterator[Result]:
    def best(*command: str) -> tuple[float, str]:
        # The best run is never the one that fills numba's cache.
        return timed(partial(output_of, *command), 1 if quick else 7)

    # As pip does for an installed package, such as the peer.
    compileall.compile_dir(Path(ww.__file__).parent, quiet=1)
    helping, bare = best(WHYWHERE, "--help")[0], best(sys.executable, "-c", "pass")[0]
    yield ratio("whywhere --help against python -c pass", helping, bare, 10)
    with tempfile.TemporaryDirectory() as folder:
        file = f"{folder}/compas.csv"
        ww.load_sample("compas").to_csv(file, index=False)
        ours, our_table = best(WHYWHERE, "explore", file, *EXPLORE.split())
        peer, peer_table = best(sys.executable, "-c", PEER_SCRIPT, file)
    found, expected = (pd.read_csv(io.StringIO(text)) for text in (our_table, peer_table))
    require(np.allclose(found["divergence"], expected["fp_div"]), "the top 20 divergences")
    yield ratio("whywhere explore on COMPAS against a divexplorer script", ours, peer, 1)

"""Print the tables of docs/explanation-quality.md."""

import argparse
from functools import partial

from benchmarks.quality import ROWS, SEED
from benchmarks.quality.measures import automatic_k, faithfulness, true_as_printed
from benchmarks.quality.methods import METHODS

STUDIES = {
    "printed": true_as_printed,
    "automatic-k": automatic_k,
    "automatic-k-unchecked": partial(automatic_k, check=False),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=[*METHODS, *STUDIES])
    parser.add_argument("--rows", type=int, default=ROWS, help="rows in each cell, up to 100")
    parser.add_argument("--seed", type=int, default=SEED)
    options = parser.parse_args()
    for name in options.tables:
        if name in STUDIES:
            table = STUDIES[name](options.rows, options.seed)
        else:
            table = faithfulness(name, options.rows, options.seed)
        print(f"\n{name}\n{table.round(3).to_string()}", flush=True)

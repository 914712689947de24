"""A small table as it stands in a notebook, and as it comes back from a CSV file."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FEATURES = ["annual income", "grade", "age", "city", "owner", "plan"]


def notebook(rows=300):
    generator = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "annual income": generator.normal(50, 15, rows).round(2),
            "grade": pd.Categorical(
                generator.choice(["low", "mid", "high"], rows), ["mid", "low", "high"]
            ),
            "age": generator.integers(18, 80, rows),
            "city": pd.Categorical(generator.choice(["Zürich", "Oslo", "Łódź", None], rows)),
            "owner": generator.random(rows) < 0.4,
            "plan": pd.Categorical(generator.choice([30, 10, 20], rows), [30, 10, 20]),
        }
    )
    table["risk"] = (
        (table["grade"] == "low") * 2.0
        + (table["city"] == "Łódź")
        - (table["city"] == "Zürich")
        + (table["plan"] == 10)
        - table["owner"]
        - (table["annual income"] - 50) / 15
        + generator.normal(0, 0.5, rows)
    )
    table["default"] = np.where(table["risk"] > 0.6, "yes", "no")
    return table


def uploaded(table):
    """Forget the dtypes, reverse the columns and add one."""
    texts = {name: "str" for name in ("grade", "city", "owner") if name in table}
    plain = table.astype(texts | ({"plan": "int64"} if "plan" in table else {}))
    return plain.iloc[:, ::-1].assign(customer_id=range(len(table)))


def pipeline(estimator):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    return make_pipeline(
        make_column_transformer(
            (numbers, ["annual income", "age"]),
            (
                OneHotEncoder(handle_unknown="ignore", sparse_output=False),
                ["grade", "city", "plan"],
            ),
            ("passthrough", ["owner"]),
        ),
        estimator,
    )

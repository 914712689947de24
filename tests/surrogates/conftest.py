import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def awkward():
    """Missing values, a constant column, dates, booleans, and three classes."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "income": np.where(random.random(400) < 0.1, np.nan, random.uniform(0, 100, 400)),
            "plan": pd.Series(random.choice(["a", "b", "c", None], 400), dtype="str"),
            "children": random.permutation(np.arange(400) % 5),
            "joined": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(random.integers(0, 900, 400), "D"),
            "member": random.random(400) < 0.5,
            "country": "it",
        }
    )

    def model(rows):
        late = rows["joined"] > "2021-06-01"
        return np.eye(3)[np.where(rows["income"] > 60, 2, (rows["plan"] == "a") & late)]

    return table, model


@pytest.fixture(scope="session")
def reviews():
    random = np.random.default_rng(0)
    words = np.array(["the", "room", "was", "near", "station", "staff", "bed", "view", "lift"])
    angry = random.random(120) < 0.5
    texts = [" ".join([*random.choice(words, 6), "filthy" if bad else "fine"]) for bad in angry]
    nights = random.integers(1, 15, 120)
    return pd.DataFrame({"nights": nights, "review": texts, "mood": np.where(angry, "bad", "good")})


@pytest.fixture(scope="session")
def review_model(reviews):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    pipeline = make_pipeline(CountVectorizer(), LogisticRegression())
    return pipeline.fit(reviews["review"], reviews["mood"])

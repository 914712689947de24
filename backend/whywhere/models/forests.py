"""A scikit-learn forest's probabilities, without its fixed cost per tree and call.

An explanation makes many small calls, and scikit-learn sets up a joblib task, its configuration
and the warning filters for every tree in each. The sums here are the same, in the same order.
"""

from typing import Any

import numpy as np

from whywhere.models.signature import Floats


def _is_exactly(step: Any, *names: str) -> bool:
    """A subclass may answer differently."""
    return type(step).__name__ in names and type(step).__module__.startswith("sklearn.")


def is_plain_forest(model: Any) -> bool:
    final = model.steps[-1][1] if _is_exactly(model, "Pipeline") else model
    return _is_exactly(final, "RandomForestClassifier", "ExtraTreesClassifier")


def forest_probabilities(model: Any, rows: Any) -> Floats:
    *preparation, (_, forest) = getattr(model, "steps", [("", model)])
    for _, step in preparation:
        if step is not None and step != "passthrough":
            rows = step.transform(rows)
    numbers = forest._validate_X_predict(rows)
    total = np.zeros((numbers.shape[0], len(forest.classes_)))
    for member in forest.estimators_:
        total += member.tree_.predict(numbers)
    return total / len(forest.estimators_)

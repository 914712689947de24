"""Models that are plain functions, and so show what they are only when called."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from whywhere.models.estimators import both_classes, call_model
from whywhere.models.signature import Floats, Signature


class Function:
    """A function from a DataFrame to probabilities, or to numbers for regression.

    One number per row, always between 0 and 1, is the probability of the second of two classes,
    unless the truth is a number with more than two values.
    """

    def __init__(
        self,
        function: Callable[[pd.DataFrame], Any],
        sample: pd.DataFrame,
        truth: pd.Series | None,
    ) -> None:
        self._function = function
        answer = call_model(lambda: function(sample))
        single = answer.shape[1] == 1
        measured = truth is not None and is_numeric_dtype(truth.dtype) and truth.nunique() > 2
        if single and (measured or (answer < 0).any() or (answer > 1).any()):
            self.signature = Signature("regression", "Function", "prediction")
        else:
            count = 2 if single else answer.shape[1]
            self.signature = Signature(
                "classification", "Function", "probability", classes=list(range(count))
            )

    def run(self, frame: pd.DataFrame) -> Floats:
        answer = call_model(lambda: self._function(frame))
        return both_classes(answer) if (answer.shape[1], self.signature.width) == (1, 2) else answer

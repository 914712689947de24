"""What a rule has to bring about: the row's predicted class, or a prediction near the row's."""

import numpy as np

from whywhere.why.background import Background
from whywhere.why.columns import Flags, Floats, Ints


def rounded(number: float, digits: int) -> str:
    """Write a number for a sentence.

    >>> rounded(55_612.3, 3), rounded(0.012345, 3)
    ('55,600', '0.0123')
    """
    return f"{float(f'{number:.{digits}g}'):,}".removesuffix(".0")


class Outcome:
    """The prediction of one row, as the goal of its rules.

    Tolerances are stated for probabilities, and multiplied by `scale`. For a regressor that is
    two standard deviations of its predictions, which is 1 for a confident, balanced classifier.
    """

    def __init__(self, background: Background, own: Floats) -> None:
        self._model = background.model
        self.regression = self._model.task == "regression"
        self.index = 0 if self.regression else int(self._model.decide(own[None])[0])
        self.value = float(own[self.index])
        self.scale = 2 * float(background.outputs.std()) if self.regression else 1.0
        self.label = 1 if self.regression else self.index

    @property
    def near(self) -> float:
        """How far a regressor's prediction may be from the row's, and count as the same."""
        return self.scale / 4

    def labels(self, outputs: Floats) -> Ints:
        """Return the class of each row of outputs. A regressor's are 1 (near) and 0."""
        if self.regression:
            return (self.gaps(outputs) <= self.near).astype(np.intp)
        flat = self._model.decide(outputs.reshape(-1, outputs.shape[-1]))
        return flat.reshape(outputs.shape[:-1])

    def holds(self, outputs: Floats) -> Flags:
        return np.asarray(self.labels(outputs) == self.label)

    def gaps(self, outputs: Floats) -> Floats:
        return np.asarray(np.abs(outputs[..., self.index] - self.value))

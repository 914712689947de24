"""Asking a model about texts or images, which have no table to bind it to."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from whywhere.errors import InputError, ModelError
from whywhere.models.estimators import both_classes, call_model
from whywhere.why.arguments import class_index
from whywhere.why.columns import Flags, Floats
from whywhere.why.lime.result import Target


def ask_once_each(on: Flags, ask: Callable[[Flags], Floats], batch: int) -> Floats:
    """Return the outputs for every sample, asking about `batch` distinct ones at a time."""
    packed = np.ascontiguousarray(np.packbits(on, axis=1))
    keys = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    outputs = [ask(on[first[start : start + batch]]) for start in range(0, len(first), batch)]
    return np.concatenate(outputs)[places]


class Predict:
    """A function, or a model with `predict_proba`, that answers for a batch of inputs."""

    def __init__(self, predict: Any, classes: Sequence[Any] | None) -> None:
        self._function = getattr(predict, "predict_proba", predict)
        if not callable(self._function):
            raise InputError(
                f"predict must be a function or have predict_proba, not {type(predict).__name__}."
            )
        owner = getattr(self._function, "__self__", None)
        self._classes = getattr(owner, "classes_", None) if classes is None else classes

    def __call__(self, batch: Any) -> Floats:
        outputs = call_model(lambda: self._function(batch))
        if outputs.ndim != 2 or len(outputs) != len(batch) or not outputs.size:
            raise ModelError(
                f"The model answered with an array of shape {outputs.shape}, but a row for each "
                f"of {len(batch):,} inputs was expected."
            )
        if not np.isfinite(outputs).all():
            raise ModelError("The model answered NaN or infinity.")
        return outputs

    def explained(self, outputs: Floats, for_class: Any) -> tuple[Floats, Target]:
        """Return the answers to fit. The first row of `outputs` is the original's.

        One number for each input is the probability of the second of two classes if it is
        always between 0 and 1, and otherwise a regressor's prediction.
        """
        probabilities = outputs.min() >= -1e-5 and outputs.max() <= 1 + 1e-5
        if outputs.shape[1] == 1:
            if not probabilities or (self._classes is not None and not len(self._classes)):
                class_index(for_class, [])
                own = float(outputs[0, 0])
                return outputs[:, 0], Target("prediction", own, None, own)
            outputs = both_classes(outputs)
        classes = list(range(outputs.shape[1]) if self._classes is None else self._classes)
        if len(classes) != outputs.shape[1]:
            raise InputError(
                f"The model answers for {outputs.shape[1]} classes, but {len(classes)} are named."
            )
        predicted = int(outputs[0].argmax())
        index = class_index(for_class, classes)
        answers = outputs[:, predicted if index is None else index]
        return answers, Target(
            "probability" if probabilities else "score",
            classes[predicted],
            classes[predicted if index is None else index],
            float(answers[0]),
        )

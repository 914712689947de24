"""LIME for a text: a word is off when it is removed, wherever it occurs."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from whywhere.errors import InputError, LimitError
from whywhere.why.arguments import whole_number
from whywhere.why.columns import Flags, Floats
from whywhere.why.lime.asking import Predict, ask_once_each
from whywhere.why.lime.core import Fit, Settings, fit
from whywhere.why.lime.result import Lime, Target, fields_of

LONGEST_TEXT = 50_000
_LETTERS_PER_CALL = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class TextLime(Lime):
    """`weights` is indexed by word. `pieces` is the text, cut up, with each piece's weight."""

    pieces: list[tuple[str, float | None]]

    def to_dict(self) -> dict[str, Any]:
        pieces = [{"text": text, "weight": weight} for text, weight in self.pieces]
        return super().to_dict() | {"pieces": pieces}


class Words:
    """A text as its distinct words. Spellings that differ in case are one word."""

    def __init__(self, text: str) -> None:
        if len(text) > LONGEST_TEXT:
            raise LimitError(f"LIME takes up to {LONGEST_TEXT:,} characters, not {len(text):,}.")
        self._length = len(text)
        # \w leaves out accents and vowel signs that are characters of their own.
        marks = "".join(sorted(c for c in set(text) if unicodedata.category(c)[0] == "M"))
        self._pieces = re.split(rf"([\w{marks}]+(?:['’][\w{marks}]+)*)", text)
        spellings = self._pieces[1::2]
        if not spellings:
            raise InputError("The text has no words to remove.")
        places: dict[str, int] = {}
        self._word_at = [places.setdefault(word.casefold(), len(places)) for word in spellings]
        self._names = [spellings[at] for at in np.unique(self._word_at, return_index=True)[1]]

    def sample(
        self, ask: Callable[[list[str]], Floats], settings: Settings
    ) -> tuple[Flags, Floats]:
        """Return the samples, and the model's outputs for them."""
        on = settings.draws(len(self._names), "distinct words") >= 1
        batch = _LETTERS_PER_CALL // self._length
        return on, ask_once_each(on, lambda part: ask(self._texts(part)), batch)

    def result(self, found: Fit, target: Target) -> TextLime:
        weights = dict(zip(found.features, found.weights.tolist(), strict=True))
        marked: list[float | None] = [None] * len(self._pieces)
        marked[1::2] = map(weights.get, self._word_at)
        return TextLime(
            **fields_of(found, target, self._names, "word", self._names),
            pieces=[piece for piece in zip(self._pieces, marked, strict=True) if piece[0]],
        )

    def _texts(self, on: Flags) -> list[str]:
        pieces = np.tile(np.array(self._pieces, dtype=object), (len(on), 1))
        pieces[:, 1::2][~on[:, self._word_at]] = ""
        return ["".join(text) for text in pieces.tolist()]


def lime_text(
    predict: Any,
    text: str,
    for_class: Any = None,
    max_features: int = 10,
    samples: int = 5000,
    *,
    classes: Sequence[Any] | None = None,
    random_state: int = 0,
) -> TextLime:
    """Explain the prediction for a text by its words (Ribeiro, Singh and Guestrin, 2016).

    Parameters
    ----------
    predict
        A function from a list of texts to probabilities, or a model with `predict_proba`.
    for_class : optional
        The class whose probability is explained. Default: the predicted class.
    max_features : int
        How many words get a weight.
    samples : int
        How many texts with words removed the linear model is fitted to.
    classes : list, optional
        The names of the classes, where the model does not say. Default: 0, 1, ...

    Examples
    --------
    >>> def spam(texts):
    ...     return [0.9 if "prize" in text else 0.1 for text in texts]
    >>> lime_text(spam, "Claim your prize today", max_features=1)
    LIME for class 1 (0.9); fidelity 1.00
      +0.800  prize
    """
    if not isinstance(text, str):
        raise InputError(f"text must be one string, not {type(text).__name__}.")
    seed = whole_number("random_state", random_state, 0, 2**32 - 1)
    model, words = Predict(predict, classes), Words(text)
    on, outputs = words.sample(model, Settings(max_features, samples, seed))
    answers, target = model.explained(outputs, for_class)
    return words.result(fit(on, answers, max_features), target)

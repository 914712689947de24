"""The steps that every representation shares (Ribeiro, Singh and Guestrin, 2016).

A sample is a vector of features that are on (as in the original) or off. A representation turns
samples into inputs for the model.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from whywhere.errors import LimitError
from whywhere.why.arguments import whole_number
from whywhere.why.columns import Flags, Floats, Ints

MOST_SAMPLES, MOST_FEATURES, MOST_CELLS = 100_000, 5_000, 25_000_000
FEWEST_SAMPLES, MOST_CHOSEN = 20, 1_000
# How often a word or superpixel is off. Removing one is a smaller step than replacing a value.
OFF_SHARE = 0.2
_NOISE = 1e-9


@dataclass(frozen=True)
class Settings:
    max_features: int
    samples: int
    seed: int

    def __post_init__(self) -> None:
        whole_number("max_features", self.max_features, 1, MOST_CHOSEN)
        whole_number("samples", self.samples, FEWEST_SAMPLES, MOST_SAMPLES)

    def draws(self, features: int, noun: str, off_share: float = OFF_SHARE) -> Floats:
        """Return a number for each sample and feature: under 1 it is off, and evenly spread."""
        if features > MOST_FEATURES:
            raise LimitError(f"LIME takes up to {MOST_FEATURES:,} {noun}, not {features:,}.")
        if features * self.samples > MOST_CELLS:
            raise LimitError(
                f"With {features:,} {noun}, LIME takes up to {MOST_CELLS // features:,} samples."
            )
        return _draws(int(self.samples), features, off_share, self.seed)


@lru_cache(maxsize=1)
def _draws(samples: int, features: int, off_share: float, seed: int) -> Floats:
    from scipy.stats import qmc

    # Sobol' points balance pairs of features against each other, so that the weights vary far
    # less between seeds than those of independent draws.
    sequence = qmc.Sobol(features, seed=seed)
    first = sequence.random_base2(int(math.log2(samples)))
    draws = np.concatenate([first, sequence.random(samples - len(first))]) / off_share
    draws[0] = 1  # The original.
    return np.asfortranarray(draws)


@dataclass(frozen=True, eq=False)
class Fit:
    """The chosen features, strongest first. `flat` says that the model's answer never changed."""

    features: list[int]
    weights: Floats
    intercept: float
    fidelity: float
    flat: bool


def proximity(on: Flags, repeats: Ints | int = 1) -> Floats:
    """Weigh samples by their cosine distance from the original, in which every feature is on.

    The kernel is twice as wide as the average distance, whatever the number of features.
    """
    distance = 1 - np.sqrt(on.mean(axis=1))
    width = 2 * np.average(distance, weights=np.broadcast_to(repeats, len(on))) or 1
    return np.asarray(repeats * np.exp(-((distance / width) ** 2) / 2))


def fit(
    on: Flags, answers: Floats, max_features: int, repeats: Ints | int = 1, luck: Floats | float = 0
) -> Fit:
    """Choose features one by one for the weighted least-squares fit, and return that fit.

    `repeats` says how often each sample was drawn. `luck` is a part of its answer that is known
    to average out. The weights are fitted without it, but judged on the answers as they are.
    """
    share = proximity(on, repeats)
    share /= share.sum()
    root = np.sqrt(share)
    x = on.astype(np.float64)
    means, mean = share @ x, float(share @ answers)
    x -= means
    x *= root[:, None]
    y = (answers - mean) * root
    count = min(max_features, on.shape[1])
    if np.ptp(answers) <= 1e-12 * max(1, abs(mean)):
        return Fit(list(range(count)), np.zeros(count), mean, 1.0, flat=True)
    # Half of the samples stay free to judge the fit.
    effective = 1 / float(share @ (share / repeats))
    steady = y - luck * root
    chosen = _forward_selection(x, steady, min(count, int(effective / 2)))
    kept = x[:, chosen]
    weights = np.linalg.solve(kept.T @ kept, kept.T @ steady)
    weights[np.abs(weights) < _NOISE * np.ptp(answers)] = 0
    unexplained = float(((y - kept @ weights) ** 2).sum() / (y @ y))
    # R² is adjusted, or else few samples would flatter many features.
    adjustment = (effective - 1) / max(effective - 1 - len(chosen), _NOISE)
    intercept = mean - float(means[chosen] @ weights)
    # A feature that cannot be switched off has no effect.
    idle = np.flatnonzero(on.all(axis=0))[: count - len(chosen)].tolist()
    order = np.argsort(-np.abs(weights), kind="stable")
    return Fit(
        features=[chosen[place] for place in order] + idle,
        weights=np.append(weights[order], np.zeros(len(idle))),
        intercept=intercept,
        fidelity=max(0.0, 1 - unexplained * adjustment),
        flat=False,
    )


def _forward_selection(x: Floats, y: Floats, count: int) -> list[int]:
    """Add the feature that explains most of what is left: a pivoted Cholesky factorisation."""
    variance, covariance = np.einsum("ij,ij->j", x, x), y @ x
    floor = _NOISE * variance + 1e-24
    factors = np.zeros((count, x.shape[1]))
    chosen: list[int] = []
    while len(chosen) < count and (usable := variance > floor).any():
        best = int(np.where(usable, covariance**2 / np.maximum(variance, floor), -1).argmax())
        scale = math.sqrt(variance[best])
        factors[len(chosen)] = factor = (x[:, best] @ x - factors[:, best] @ factors) / scale
        covariance = covariance - factor * covariance[best] / scale
        variance = variance - factor**2
        chosen.append(best)
    return chosen

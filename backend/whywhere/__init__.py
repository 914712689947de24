"""Why did a model predict this row, and where does it behave differently?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from whywhere.errors import InputError

if TYPE_CHECKING:
    from whywhere.audit.fairness import fairness
    from whywhere.audit.release import check
    from whywhere.audit.report import report
    from whywhere.audit.why_here import why_here
    from whywhere.models.loading import load_model
    from whywhere.models.training import train
    from whywhere.patterns.pattern import Pattern
    from whywhere.tables.reading import read_table
    from whywhere.tables.samples import load_sample
    from whywhere.where.explore import explore
    from whywhere.why.explainer import Explainer
    from whywhere.why.lime.image import lime_image
    from whywhere.why.lime.text import lime_text

__all__ = [
    "Explainer",
    "InputError",
    "Pattern",
    "check",
    "explore",
    "fairness",
    "lime_image",
    "lime_text",
    "load_model",
    "load_sample",
    "read_table",
    "report",
    "train",
    "why_here",
]

# Imported on first use: `whywhere --help` needs no pandas, and the model host must confine
# itself before numpy starts its threads.
_HOMES = {
    "Explainer": "why.explainer",
    "Pattern": "patterns.pattern",
    "check": "audit.release",
    "explore": "where.explore",
    "fairness": "audit.fairness",
    "lime_image": "why.lime.image",
    "lime_text": "why.lime.text",
    "load_model": "models.loading",
    "load_sample": "tables.samples",
    "read_table": "tables.reading",
    "report": "audit.report",
    "train": "models.training",
    "why_here": "audit.why_here",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'whywhere' has no attribute {name!r}")
    return getattr(import_module(f"whywhere.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""The server itself."""

from importlib.metadata import version
from typing import Any

from apiflask import APIBlueprint

from whywhere.models.training import LEARNERS
from whywhere.tables.limits import Limits
from whywhere.web.access import allow
from whywhere.web.schemas.common import About
from whywhere.where.metrics import METRICS

blueprint = APIBlueprint("about", __name__)


@blueprint.get("/about")
@blueprint.output(About)
@allow("user")
def about() -> dict[str, Any]:
    """Give the version, the limits, the built-in learners and the metrics."""
    return {
        "version": version("whywhere"),
        "limits": Limits.from_environment(),
        "learners": [{"name": name, "title": title} for name, title in LEARNERS.items()],
        "metrics": list(METRICS.values()),
    }

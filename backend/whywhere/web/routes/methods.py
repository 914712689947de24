"""Why, by other methods than LACE, and by all of them side by side."""

from typing import Any

from apiflask import APIBlueprint

from whywhere.web.access import allow
from whywhere.web.routes.explanations import subject_of
from whywhere.web.schemas import methods as shapes
from whywhere.why.explainer import Explainer
from whywhere.workspace.explanations import explainer_of, row_of
from whywhere.workspace.options import RowChoice

blueprint = APIBlueprint("methods", __name__)


def _asked(model_id: int, choice: RowChoice) -> tuple[Explainer, dict[str, Any]]:
    subject = subject_of(model_id)
    return explainer_of(*subject), row_of(*subject, choice)


@blueprint.post("/models/<int:model_id>/lime")
@blueprint.input(shapes.LimeRequest, arg_name="body")
@blueprint.output(shapes.Lime)
@allow("viewer")
def explain_with_lime(model_id: int, body: shapes.LimeRequest) -> dict[str, Any]:
    """Weigh one row's attributes, or the words of one of its cells, with LIME."""
    explainer, row = _asked(model_id, body)
    found = explainer.lime(row, body.for_class, body.max_features, body.samples, words=body.words)
    return found.to_dict()


@blueprint.post("/models/<int:model_id>/lore")
@blueprint.input(RowChoice, arg_name="body")
@blueprint.output(shapes.Lore)
@allow("viewer")
def explain_with_lore(model_id: int, body: RowChoice) -> dict[str, Any]:
    """Give one row's rule and counterfactual rules, with LORE."""
    explainer, row = _asked(model_id, body)
    return explainer.lore(row).to_dict()


@blueprint.post("/models/<int:model_id>/counterfactuals")
@blueprint.input(shapes.CounterfactualRequest, arg_name="body")
@blueprint.output(shapes.Counterfactuals)
@allow("viewer")
def find_counterfactuals(model_id: int, body: shapes.CounterfactualRequest) -> dict[Any, Any]:
    """Find the fewest and smallest changes that give one row another prediction."""
    explainer, row = _asked(model_id, body)
    to = (body.to.low, body.to.high) if isinstance(body.to, shapes.Range) else body.to
    found = explainer.counterfactuals(
        row, to, body.fixed, bounds=body.bounds, count=body.count, extra_changes=body.extra_changes
    )
    return found.attrs


@blueprint.post("/models/<int:model_id>/comparisons")
@blueprint.input(shapes.ComparisonRequest, arg_name="body")
@blueprint.output(shapes.Comparison)
@allow("viewer")
def compare_methods(model_id: int, body: shapes.ComparisonRequest) -> dict[str, Any]:
    """Explain one row with several methods, and say where they agree."""
    explainer, row = _asked(model_id, body)
    return explainer.compare(row, body.for_class, methods=body.methods).to_dict()

"""Run an ONNX graph, with the classes and categories that are written in it."""

from typing import Any

import numpy as np
import onnx
import onnxruntime
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import ModelError
from whywhere.models.estimators import OUTPUTS, both_classes, call_model
from whywhere.models.feeding import Feed
from whywhere.models.signature import Floats, Signature
from whywhere.tables.kinds import factorize
from whywhere.tables.labels import value_label

_FRACTIONS = ("tensor(float)", "tensor(double)")
_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64", "tensor(string)": "object"}


class OnnxModel:
    """A graph with one named input per column, or with wider inputs that are filled by position."""

    def __init__(self, content: bytes) -> None:
        model = onnx.load_from_string(content)
        graph = model.graph
        constants = {
            one.name: onnx.numpy_helper.to_array(one)
            for one in graph.initializer
            if one.data_type
            in (onnx.TensorProto.STRING, onnx.TensorProto.INT32, onnx.TensorProto.INT64)
        }
        self._classes = _classes(graph, constants)
        _skip_zipmap(graph)
        self._session = session_of(model.SerializeToString())
        self._inputs = self._session.get_inputs()
        widths = [_width(one) for one in self._inputs]
        known = _categories(
            graph, constants, dict(zip((i.name for i in self._inputs), widths, strict=True))
        )
        owners = [
            one for one, width in zip(self._inputs, widths, strict=True) for _ in range(width)
        ]
        self._feeds = [
            Feed("encoded", known[at])
            if at in known
            else Feed("any" if _is_text(one) else "number")
            for at, one in enumerate(owners)
        ]
        named = len(owners) == len(self._inputs) > 1
        self._choose_output(graph)
        meaning = OUTPUTS["predict" if self._labels_only else "predict_proba"]
        self.signature = Signature(
            task="classification" if self._classes else "regression",
            description="ONNX model",
            output=meaning if self._classes else "prediction",
            inputs=[
                feed.describe(one.name if named else f"input {at + 1}")
                for at, (one, feed) in enumerate(zip(owners, self._feeds, strict=True))
            ],
            named=named,
            classes=self._classes,
        )

    def _choose_output(self, graph: Any) -> None:
        outputs = self._session.get_outputs()
        scores = [one for one in outputs if one.type in _FRACTIONS]
        labels = [one for one in outputs if one.type not in _FRACTIONS]
        self._labels_only = bool(labels) and (not scores or any(map(_gives_margins, graph.node)))
        chosen = labels[0] if self._labels_only else scores[0]
        self._output = chosen.name
        if not self._classes and not self._labels_only:
            width = chosen.shape[-1] if len(chosen.shape) == 2 else 1
            if isinstance(width, int) and width > 1:
                self._classes = list(range(width))
            elif graph.node[-1].op_type == "Sigmoid":
                self._classes = [0, 1]

    def run(self, frame: pd.DataFrame) -> Floats:
        columns = zip(self._feeds, (column for _, column in frame.items()), strict=True)
        tensors = {}
        for one in self._inputs:
            parts = [_tensor_column(one.type, *next(columns)) for _ in range(_width(one))]
            tensors[one.name] = np.column_stack(parts) if len(one.shape) == 2 else parts[0]
        return call_model(lambda: self._answer(tensors, len(frame)))

    def _answer(self, tensors: dict[str, Any], rows: int) -> Any:
        answer = self._session.run([self._output], tensors)[0].reshape(rows, -1)
        if self._labels_only and self._classes:
            return answer == np.array(self._classes)
        return both_classes(answer) if self._classes and answer.shape[1] == 1 else answer


def session_of(content: bytes) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Sums in a fixed order.
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])


def _is_text(tensor: Any) -> bool:
    return bool(tensor.type == "tensor(string)")


def _width(tensor: Any) -> int:
    if len(tensor.shape) == 1:
        return 1
    if len(tensor.shape) != 2 or not isinstance(tensor.shape[1], int):
        raise ModelError(
            f"The model's input {tensor.name!r} has the shape {tensor.shape}. A model for tables "
            "takes any number of rows and a fixed number of columns."
        )
    return tensor.shape[1]


def _tensor_column(tensor_type: str, feed: Feed, column: pd.Series) -> NDArray[Any]:
    values = feed.convert(column)
    dtype = np.dtype(_TYPES.get(tensor_type, tensor_type.removeprefix("tensor(")[:-1]))
    if dtype.kind == "O":
        # ONNX has no missing text. skl2onnx writes such a category as "nan" and imputes "".
        missing = "nan" if feed.categories is not None and "nan" in feed.categories else ""
        codes, distinct = factorize(pd.Series(values))
        return np.array([*map(value_label, distinct), missing], dtype=object)[codes]
    if dtype.kind != "f" and not (values % 1 == 0).all():
        raise ModelError(
            f"The model needs a whole number in every row of {column.name!r}.",
            column=str(column.name),
        )
    return np.asarray(values, dtype=dtype)


def _attributes(node: Any) -> dict[str, Any]:
    return {one.name: onnx.helper.get_attribute_value(one) for one in node.attribute}


def _listed_in(node: Any, prefixes: tuple[str, ...]) -> list[Any]:
    for one in node.attribute:
        if one.name.startswith(prefixes) and (one.strings or one.ints):
            return [text.decode() for text in one.strings] or list(one.ints)
    return []


def _classes(graph: Any, constants: dict[str, Any]) -> list[Any]:
    """Return the classes of the last step that names any; earlier ones may be an ensemble's."""
    for node in reversed(graph.node):
        if labels := _listed_in(node, ("classlabels_",)):
            return labels
        # skl2onnx looks the winning class up in a constant.
        if node.op_type == "ArrayFeatureExtractor" and node.input[0] in constants:
            return list(constants[node.input[0]].ravel().tolist())
    return []


def _gives_margins(node: Any) -> bool:
    if node.op_type == "SVMClassifier":
        return not _attributes(node).get("prob_a")
    if node.op_type == "LinearClassifier":
        return bool(_attributes(node).get("post_transform", b"NONE") == b"NONE")
    return False


def _skip_zipmap(graph: Any) -> None:
    """Output the matrix of probabilities, instead of one dictionary per row."""
    for node in [node for node in graph.node if node.op_type == "ZipMap"]:
        graph.node.remove(node)
        for output in graph.output:
            if output.name == node.output[0]:
                output.CopyFrom(onnx.helper.make_empty_tensor_value_info(node.input[0]))


def _categories(
    graph: Any, constants: dict[str, Any], widths: dict[str, int]
) -> dict[int, NDArray[Any]]:
    """Follow the input columns to the encoders, and return the categories by input position."""
    positions = iter(range(sum(widths.values())))
    flows = {name: [next(positions) for _ in range(width)] for name, width in widths.items()}
    found = {}
    for node in graph.node:
        if not node.input or node.input[0] not in flows:
            continue
        flow = flows[node.input[0]]
        match node.op_type:
            case "Identity" | "Reshape" | "Cast" | "Flatten":
                flows[node.output[0]] = flow
            case "Concat" if all(name in flows for name in node.input):
                flows[node.output[0]] = [at for name in node.input for at in flows[name]]
            case "Gather" | "ArrayFeatureExtractor" if node.input[1] in constants:
                flows[node.output[0]] = [flow[at] for at in constants[node.input[1]].ravel()]
            case "OneHotEncoder" | "LabelEncoder" if len(flow) == 1:
                # An imputer is a LabelEncoder with one key.
                if len(categories := _listed_in(node, ("cats_", "keys_"))) > 1:
                    found[flow[0]] = pd.Index(categories).to_numpy()
    return found

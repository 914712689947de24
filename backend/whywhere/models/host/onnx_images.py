"""Run an ONNX graph whose input is a stack of images."""

from typing import Any

import numpy as np
import onnx
import pandas as pd
from numpy.typing import NDArray

from whywhere.errors import ModelError
from whywhere.models.estimators import call_model
from whywhere.models.host.onnx_model import session_of
from whywhere.models.signature import Floats, Signature

_TYPES = {"tensor(double)": np.float64, "tensor(uint8)": np.uint8, "tensor(float16)": np.float16}


def takes_images(content: bytes) -> bool:
    inputs = onnx.load_from_string(content).graph.input
    return bool(inputs) and len(inputs[0].type.tensor_type.shape.dim) == 4


class OnnxImageModel:
    """Channels come first or last, as the graph's input says."""

    def __init__(self, content: bytes) -> None:
        self._session = session_of(content)
        self._input, self._output = self._session.get_inputs()[0], self._session.get_outputs()[0]
        width = self._output.shape[1] if len(self._output.shape) > 1 else 1
        if not isinstance(width, int):
            raise ModelError("The model does not say how many outputs it has for each image.")
        self.signature = Signature(
            task="classification" if width > 1 else "regression",
            description="ONNX model of images",
            output="probability" if width > 1 else "prediction",
            classes=list(range(width)) if width > 1 else [],
        )

    def run(self, frame: pd.DataFrame) -> Floats:
        raise ModelError(f"This model takes images, in the shape {self._input.shape}, not rows.")

    def run_images(self, images: NDArray[Any]) -> Floats:
        stack = images.reshape(*images.shape[:3], -1).astype(_TYPES.get(self._input.type, "f4"))
        if self._input.shape[1] in (1, 3, 4):
            stack = stack.transpose(0, 3, 1, 2)
        # Many exported graphs take one image at a time.
        parts = np.split(stack, len(stack) if self._input.shape[0] == 1 else 1)
        return call_model(lambda: np.concatenate([self._answer(part) for part in parts]))

    def _answer(self, stack: NDArray[Any]) -> Any:
        answer = self._session.run([self._output.name], {self._input.name: stack})[0]
        return answer.reshape(len(stack), -1)

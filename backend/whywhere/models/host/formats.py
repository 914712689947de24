"""Recognise a model file by its content, and load it. Only the host may call this."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, BinaryIO

from whywhere.errors import InputError, ModelError
from whywhere.models.estimators import Estimator, is_estimator, reason_of
from whywhere.models.predictions import listed
from whywhere.models.signature import Predictor

_EXTRAS = {"xgboost": "xgboost", "lightgbm": "lightgbm", "onnx": "onnx", "onnxruntime": "onnx"}


@dataclass(frozen=True)
class Format:
    name: str
    start: bytes  # A regular expression for the first bytes.
    library: str
    read: Callable[[BinaryIO], Predictor]

    def load(self, file: BinaryIO) -> Predictor:
        file.seek(0)
        try:
            return self.read(file)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise ModelError(_why_unreadable(error, self.name)) from error


def recognise(file: BinaryIO) -> Format:
    """Return the file's format, with its library imported."""
    file.seek(0)
    start = file.read(256)
    for candidate in _FORMATS:
        if re.match(candidate.start, start):
            try:
                import_module(candidate.library)
            except ModuleNotFoundError as error:
                raise ModelError(_why_unreadable(error, candidate.name)) from error
            return candidate
    raise ModelError(
        f"The file is {'not a model in a known format' if start else 'empty'}. Use pickle, joblib, "
        "cloudpickle, skops, ONNX, XGBoost's JSON or UBJ, or LightGBM's text format."
    )


def _why_unreadable(error: Exception, format_name: str) -> str:
    if isinstance(error, ModuleNotFoundError):
        package = (error.name or "").partition(".")[0]
        if package in _EXTRAS:
            remedy = f"Install it with: pip install 'whywhere[{_EXTRAS[package]}]'"
        else:
            remedy = (
                "Install it beside whywhere (not as an editable package). If it is your own code, "
                "save the model with cloudpickle, after its register_pickle_by_value(module)."
            )
        return f"The model needs the module {error.name!r}, which is not installed. {remedy}"
    if isinstance(error, AttributeError) and "'__main__'" in str(error):
        name = re.search(r"attribute '([^']+)'", str(error))
        return (
            f"The model uses {repr(name[1]) if name else 'code'} from the script or notebook that "
            "saved it, and pickle stores only the name. Save the model with cloudpickle, which "
            "stores the code too."
        )
    return (
        f"The file looks like {format_name}, but could not be loaded ({reason_of(error)}). "
        "It may be damaged, or come from other versions of its libraries."
    )


def _read_objects(file: BinaryIO, load: Callable[[BinaryIO], Any]) -> Predictor:
    from sklearn.exceptions import InconsistentVersionWarning

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InconsistentVersionWarning)
        try:
            content = load(file)
        except (AttributeError, ImportError, TypeError, ValueError):
            # Parts of another version can fail before any estimator has named that version.
            file.seek(0)
            if named := re.search(rb"_sklearn_version.{1,12}?(\d+\.\d+\.\w+)", file.read(), re.S):
                _require_same_version(named[1].decode())
            raise
        finally:
            for warning in caught:
                if isinstance(warning.message, InconsistentVersionWarning):
                    _require_same_version(warning.message.original_sklearn_version)
    return _model_in(content)


def _require_same_version(saved: str) -> None:
    from sklearn import __version__ as installed

    # Between minor versions a model may load and then give other numbers.
    if saved.split(".")[:2] != installed.split(".")[:2]:
        raise ModelError(
            f"The model was saved with scikit-learn {saved}, but {installed} is installed here, "
            f"and its answers could differ. Fit it again with {installed}, export it to ONNX, "
            f"or install scikit-learn=={saved} beside whywhere."
        )


def _model_in(content: Any) -> Predictor:
    if is_estimator(content) or not isinstance(content, dict | list | tuple):
        return Estimator(content)
    parts = content if isinstance(content, dict) else dict(enumerate(content))
    models = [key for key, part in parts.items() if is_estimator(part)]
    # A model without the scaler or encoder saved beside it would answer, and wrongly.
    steps = [key for key, part in parts.items() if key in models or hasattr(part, "transform")]
    if len(models) != 1 or steps != models:
        raise ModelError(
            f"The file holds a {type(content).__name__} with {listed(list(parts))}, not one model. "
            "Save one fitted estimator, with any preprocessing in the same Pipeline."
        )
    model = Estimator(parts[models[0]])
    if others := [key for key in parts if key not in models]:
        note = f"Only {listed(models)} in the file is used, not {listed(others)}."
        model.signature = replace(model.signature, notes=[note])
    return model


def _read_pickle(file: BinaryIO) -> Predictor:
    import joblib

    return _read_objects(file, joblib.load)


def _read_skops(file: BinaryIO) -> Predictor:
    from skops.io import get_untrusted_types, loads

    data = file.read()
    # The guard stands in for the review of types that skops asks for.
    return _read_objects(file, lambda _: loads(data, trusted=get_untrusted_types(data=data)))


def _read_xgboost(file: BinaryIO) -> Predictor:
    import xgboost

    return Estimator(xgboost.Booster(model_file=bytearray(file.read())))


def _read_lightgbm(file: BinaryIO) -> Predictor:
    import lightgbm

    # LightGBM records each tree's size in bytes, so Windows line ends would break it.
    return Estimator(lightgbm.Booster(model_str=file.read().decode().replace("\r\n", "\n")))


def _read_onnx(file: BinaryIO) -> Predictor:
    from whywhere.models.host.onnx_images import OnnxImageModel, takes_images
    from whywhere.models.host.onnx_model import OnnxModel

    content = file.read()
    return OnnxImageModel(content) if takes_images(content) else OnnxModel(content)


# joblib's reader takes plain pickles too, whoever wrote them.
_FORMATS = (
    Format("pickle", rb"\x80[\x02-\x05]|c[\w.]+\n\w+\n|[(}\]][dl]?[pq]", "sklearn", _read_pickle),
    Format(
        "joblib",
        rb"x[\x01\x5e\x9c\xda]|\x1f\x8b|BZh|\xfd7zXZ|\x5d\x00|\x04\x22\x4d\x18",
        "sklearn",
        _read_pickle,
    ),
    Format("skops", rb"PK\x03\x04", "skops.io", _read_skops),
    Format("xgboost", rb'\{(\s*"|L\x00{7}\x07)learner', "xgboost", _read_xgboost),
    Format("lightgbm", rb"tree\r?\nversion=", "lightgbm", _read_lightgbm),
    Format("onnx", rb"\x08[\x03-\x1f]", "whywhere.models.host.onnx_images", _read_onnx),
)

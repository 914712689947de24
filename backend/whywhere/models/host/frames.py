"""Arrow batches as the frames that `to_pandas` gives, without making their categories anew."""

from typing import Any

import pandas as pd
import pyarrow as pa

from whywhere.models.feeding import frame_of


class Frames:
    """An explanation sends the same categories in every call, so each column's latest are kept."""

    def __init__(self) -> None:
        self._latest: dict[int, tuple[pa.Array, pd.CategoricalDtype]] = {}

    def of(self, batch: pa.RecordBatch) -> pd.DataFrame:
        if not any(map(pa.types.is_dictionary, batch.schema.types)):
            plain: pd.DataFrame = batch.to_pandas(use_threads=False)
            return plain
        frame = frame_of({at: self._values(at, array) for at, array in enumerate(batch.columns)})
        frame.columns = pd.Index(batch.schema.names)
        return frame

    def _values(self, position: int, array: pa.Array) -> Any:
        if pa.types.is_integer(array.type) or pa.types.is_floating(array.type):
            return array.to_numpy(zero_copy_only=False, writable=True)
        if not pa.types.is_dictionary(array.type):
            return array.to_pandas()
        known, dtype = self._latest.get(position, (None, None))
        if known is None or known.type != array.type or known.dictionary != array.dictionary:
            dtype = array.to_pandas().dtype
            self._latest[position] = array, dtype
        codes = array.indices.fill_null(-1) if array.null_count else array.indices
        return pd.Categorical.from_codes(
            codes.to_numpy(zero_copy_only=False, writable=True), dtype=dtype, validate=False
        )

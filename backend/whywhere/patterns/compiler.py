"""Kernels as machine code, and the instructions behind the primitives of `bitsets`."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from whywhere.patterns.bitsets import count_common, load_word, popcount

Kernel = Callable[..., Any]

_LANES = 8
_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, _LANES)
# Kernels allocate nothing, so they need no reference counting. Inlining spares copying the
# many fields of their array arguments at each call.
_OPTIONS: dict[str, Any] = {"_nrt": False, "forceinline": True}


def register(function: Kernel) -> None:
    """Let compiled code call a kernel."""
    cast(Any, register_jitable)(**_OPTIONS)(function)


def compile_kernel(function: Kernel) -> Kernel:
    """Compile a registered kernel at its first call, or load it from numba's cache."""
    # numba notices edits to one file only, but it does key its cache by a closure's values.
    files = [Path(inspect.getfile(function)), *sorted(Path(__file__).parent.glob("*.py"))]
    version = hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()

    def entry(*arguments: Any) -> Any:
        _ = version
        return function(*arguments)

    entry.__qualname__ = f"{function.__module__}.{function.__name__}"
    options: dict[str, Any] = {"cache": True, "nogil": True, "_nrt": False}
    return cast(Kernel, numba.njit(**options)(entry))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(kind)(context, builder, array).data, [index])


def _typed_popcount(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


def _typed_load_word(_context: Any, data: Any, _start: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, data, *arguments)
        return builder.load(builder.bitcast(address, _WORD.as_pointer()), align=1)

    return numba.uint64(data, numba.int64), generate


def _typed_count_common(
    _context: Any, mask: Any, bits: Any, _start: Any, _first: Any, _end: Any
) -> Any:
    """Count eight words at a time. LLVM's own loop leaves up to 31 words to be counted singly."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        own, other, start, first, end = arguments

        def call(name: str, returns: Any, *values: Any) -> Any:
            kind = ir.FunctionType(returns, [value.type for value in values])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

        def count(word: Any, load: Callable[[Any], Any]) -> Any:
            places = (mask, own, word), (bits, other, builder.add(start, word))
            addresses = (_address(context, builder, *place) for place in places)
            vectors = (load(builder.bitcast(one, _VECTOR.as_pointer())) for one in addresses)
            return call("llvm.ctpop.v8i64", _VECTOR, builder.and_(*vectors))

        rest = builder.and_(builder.sub(end, first), _WORD(_LANES - 1))
        last = builder.sub(end, rest)
        wanted = builder.trunc(builder.sub(builder.shl(_WORD(1), rest), _WORD(1)), ir.IntType(8))
        lanes = builder.bitcast(wanted, ir.VectorType(ir.IntType(1), _LANES))

        def load_rest(address: Any) -> Any:
            name = "llvm.masked.load.v8i64.p0"
            return call(name, _VECTOR, address, _INDEX(8), lanes, _VECTOR(None))

        totals = cgutils.alloca_once_value(builder, count(last, load_rest))
        with cgutils.for_range_slice(builder, first, last, _WORD(_LANES)) as (word, _):
            counts = count(word, lambda address: builder.load(address, align=8))
            builder.store(builder.add(builder.load(totals), counts), totals)
        return call("llvm.vector.reduce.add.v8i64", _WORD, builder.load(totals))

    return numba.int64(mask, bits, numba.int64, numba.int64, numba.int64), generate


def _implement(primitive: Kernel, typed: Kernel) -> None:
    instructions = cast(Any, intrinsic)(typed)

    def call(*arguments: Any) -> Any:
        return instructions(*arguments)

    cast(Any, overload)(primitive, jit_options=_OPTIONS, strict=False)(lambda *_types: call)


_implement(popcount, _typed_popcount)
_implement(load_word, _typed_load_word)
_implement(count_common, _typed_count_common)

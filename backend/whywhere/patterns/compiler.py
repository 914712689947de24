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
_WORD = ir.IntType(64)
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

        def call(name: str, returns: Any, value: Any) -> Any:
            kind = ir.FunctionType(returns, [value.type])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [value])

        def common(word: Any, kind: Any) -> Any:
            places = (mask, own, word), (bits, other, builder.add(start, word))
            addresses = (_address(context, builder, *place) for place in places)
            pointers = (builder.bitcast(one, kind.as_pointer()) for one in addresses)
            return builder.and_(*(builder.load(pointer, align=8) for pointer in pointers))

        def add(total: Any, counts: Any) -> None:
            builder.store(builder.add(builder.load(total), counts), total)

        rest = builder.and_(builder.sub(end, first), _WORD(_LANES - 1))
        last, total = builder.sub(end, rest), cgutils.alloca_once_value(builder, _WORD(0))
        # Most cells deep in a search are shorter than a vector, and skip the sum of its lanes.
        with builder.if_then(builder.icmp_signed("<", first, last)):
            lanes = cgutils.alloca_once_value(builder, _VECTOR(None))
            with cgutils.for_range_slice(builder, first, last, _WORD(_LANES)) as (word, _):
                add(lanes, call("llvm.ctpop.v8i64", _VECTOR, common(word, _VECTOR)))
            add(total, call("llvm.vector.reduce.add.v8i64", _WORD, builder.load(lanes)))
        # Written out, since LLVM would try to vectorise a loop.
        for run in (4, 2, 1):
            with builder.if_then(cgutils.is_not_null(builder, builder.and_(rest, _WORD(run)))):
                word = builder.add(last, builder.and_(rest, _WORD(-2 * run)))
                for step in range(run):
                    add(total, builder.ctpop(common(builder.add(word, _WORD(step)), _WORD)))
        return builder.load(total)

    return numba.int64(mask, bits, numba.int64, numba.int64, numba.int64), generate


def _implement(primitive: Kernel, typed: Kernel) -> None:
    instructions = cast(Any, intrinsic)(typed)

    def call(*arguments: Any) -> Any:
        return instructions(*arguments)

    cast(Any, overload)(primitive, jit_options=_OPTIONS, strict=False)(lambda *_types: call)


_implement(popcount, _typed_popcount)
_implement(load_word, _typed_load_word)
_implement(count_common, _typed_count_common)

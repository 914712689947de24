"""Kernels: plain functions on arrays, which numba compiles once that is worth its start-up time.

Loading numba takes a third of a second, and compiling after an install takes several. Small jobs
are done sooner by the interpreter, from the same source and with the same results.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_lock = threading.Lock()
_unregistered: list[Callable[..., Any]] = []
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
# The interpreter takes about as long for so many array reads as numba takes to load.
_steps_left = 1_000_000


def kernel(function: Function) -> Function:
    """Mark a function that allocates nothing. Other kernels call it as it is."""
    with _lock:
        _unregistered.append(function)
    return function


def compiled(function: Function) -> Function:
    """Return a kernel as machine code that releases the GIL."""
    if function not in _compiled:
        from whywhere.patterns.compiler import compile_kernel, register

        stop_interpreting()
        with _lock:
            while _unregistered:
                register(_unregistered.pop())
            _compiled.setdefault(function, compile_kernel(function))
    return cast(Function, _compiled[function])


def worth_compiling(steps: float) -> bool:
    """Decide on a job of at most so many steps. Many small jobs add up to a large one."""
    global _steps_left
    _steps_left = max(0, int(_steps_left - max(steps, 1)))
    return _steps_left == 0


def stop_interpreting() -> None:
    global _steps_left
    _steps_left = 0


def quickest(function: Function, *, steps: float) -> Function:
    """Return a kernel in the form that is done soonest with a job of that size."""
    return compiled(function) if worth_compiling(steps) else function

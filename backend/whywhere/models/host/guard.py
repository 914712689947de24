"""Confine this process. It must still have one thread, so nothing here imports numpy."""

import ctypes
import errno
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

_SYSTEM_PATHS = (
    "/dev/null",
    "/dev/urandom",
    "/etc/ld.so.cache",
    "/lib",
    "/lib64",
    "/proc/cpuinfo",
    "/proc/self/maps",
    "/sys/devices/system/cpu",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/share/zoneinfo",
)
# Memory, clocks, threads, reading, and the descriptors that are already open.
_ALLOWED_CALLS = """
    brk mmap mprotect mremap munmap membarrier get_mempolicy
    clock_getres clock_gettime clock_nanosleep getrusage gettimeofday nanosleep time times
    exit exit_group futex getcpu rseq sched_getaffinity sched_yield set_robust_list
    restart_syscall rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
    getegid geteuid getgid getpid getrandom getrlimit gettid getuid sysinfo uname
    access faccessat faccessat2 fstat getcwd getdents64 lstat newfstatat readlink readlinkat
    stat statx close dup dup2 dup3 lseek poll ppoll pread64 pselect6 read readv select write writev
"""
_CLONE_THREAD = 0x10000
_LAST_HARMLESS_ADVICE = 25  # Beyond it madvise lets root take memory pages offline.
_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """Have the kernel kill this process when its parent ends, even in the middle of a call."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def confine(libraries: list[str], memory_bytes: int) -> None:
    """Apply every layer and test the result. Any exception means that the guard does not hold."""
    if sys.platform != "linux":
        raise OSError(f"it needs Linux, and this is {sys.platform}")
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    if len(list(Path("/proc/self/task").iterdir())) != 1:
        raise OSError("the interpreter started a thread, which the guard would miss")
    # Importing pyseccomp runs ldconfig, which Landlock would forbid.
    import pyseccomp  # noqa: F401

    _restrict_files([*libraries, *_SYSTEM_PATHS])
    _restrict_calls()
    _test_guard()


def _restrict_files(readable: list[str]) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    for path in map(Path, readable):
        if path.is_dir():
            rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.READ_DIR)
        elif path.exists():
            rules.add_path_rule(path, access=AccessFs.READ_FILE)
    rules.apply()


def _restrict_calls() -> None:
    import fcntl

    from pyseccomp import ALLOW, EQ, ERRNO, LE, MASKED_EQ, Arg, SyscallFilter

    calls = SyscallFilter(ERRNO(errno.EPERM))
    for name in _ALLOWED_CALLS.split():
        calls.add_rule(ALLOW, name)
    # The first versions of Landlock let a readable file be truncated.
    changes = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    calls.add_rule(ALLOW, "open", Arg(1, MASKED_EQ, changes, 0))
    calls.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, changes, 0))
    # Threads, but no processes. clone3 hides its flags, and libc falls back to clone.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    calls.add_rule(ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(ALLOW, "tgkill", Arg(0, EQ, os.getpid()))
    calls.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))  # Limits can be read, not set.
    calls.add_rule(ALLOW, "madvise", Arg(2, LE, _LAST_HARMLESS_ADVICE))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, command))
    calls.load()


def _test_guard() -> None:
    attempts: dict[str, Callable[[], object]] = {
        "reading outside the libraries": lambda: next(Path("/").iterdir()),
        "writing a file": lambda: os.close(os.open(os.devnull, os.O_WRONLY)),
        "creating a socket": lambda: socket.socket().close(),
    }
    for name, attempt in attempts.items():
        try:
            attempt()
        except PermissionError:
            continue
        raise OSError(f"the guard did not stop {name}")

"""The exceptions. A wrong type is an ordinary TypeError."""

from typing import Any

from ._native import Pattern


class Error(Exception):
    """The base class of this package's exceptions."""


class InputError(Error, ValueError):
    """A rule, a number, an option or a pattern is not valid, or is past a fixed limit."""


class FileError(Error, OSError):
    """A file cannot be read or written."""


class NotFoundError(InputError, FileError, FileNotFoundError):
    """There is no such file, folder or built-in."""


class Stopped(Error):
    """The time limit or the memory limit was reached.

    Attributes:
        reason: "timeout" or "memory".
        pattern: the exact pattern at the last completed generation, if the call advances and returns a pattern.
            It can be advanced further.
        result: the call's partial result, or None if it has none.
    """

    def __init__(self, message: str, reason: str = "", pattern: Pattern | None = None, result: Any = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.pattern = pattern
        self.result = result

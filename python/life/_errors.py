"""The exceptions. A wrong type is an ordinary TypeError."""

from typing import Any

from ._native import Pattern


class Error(Exception):
    """Whatever goes wrong in this package."""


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
        pattern: of a call that advances and returns a pattern, the exact pattern at the last generation that was completed.
            It can be advanced further.
        result: what the call would have returned, as far as it came, if it has anything to show.
    """

    def __init__(self, message: str, reason: str = "", pattern: Pattern | None = None, result: Any = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.pattern = pattern
        self.result = result

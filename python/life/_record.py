"""The base class of results, which tells the native module their fields and converts them to the keys of JSON."""

import dataclasses
import types
import typing
from fractions import Fraction
from typing import Any

from ._native import Rect, Rule

# A field's metadata may give the "key" that it has in JSON, or be one of these.
IF_ANY: dict[str, bool] = {"is_optional": True}
"""JSON has the field only where it applies."""
BESIDE: dict[str, bool] = {"is_beside": True}
"""The command line's JSON does not have the field."""


@dataclasses.dataclass(frozen=True, kw_only=True)
class Record:
    def to_dict(self) -> dict[str, Any]:
        """Returns the fields as a dict with the keys of the command line's JSON. Integers are ints, not strings."""
        fields = ((field.metadata, field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {
            notes.get("key", name): _plain(value)
            for notes, name, value in fields
            if not notes.get("is_beside") and not (notes.get("is_optional") and value is None)
        }

    @classmethod
    def _layout(cls) -> list[tuple[str, str, object]]:
        """Returns each field's key in the library's report, its name, and its shape."""
        return [(it.metadata.get("key", it.name), it.name, _shape(it.type)) for it in dataclasses.fields(cls)]


def _plain(value: object) -> object:
    match value:
        case Record() | Rect():
            return value.to_dict()
        case tuple():
            return [_plain(item) for item in value]
        case dict():
            return dict(value)
        case Rule() | Fraction():
            return str(value)
    return value


def _shape(annotation: Any) -> object:
    """Returns the class that a value is to be made into: None for a plain value, or a tuple of its items' shape."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        return _shape(arguments[0])
    if origin is tuple:
        return (_shape(arguments[0]),)
    if origin is dict:
        return dict
    is_record = isinstance(annotation, type) and issubclass(annotation, Record)
    return annotation if is_record or annotation in (int, Fraction, Rect) else None

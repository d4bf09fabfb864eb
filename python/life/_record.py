"""The base class of results, which builds them from the library's JSON and converts them back to its keys."""

import dataclasses
import json
import types
import typing
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from ._native import Rect, Rule

# A field's metadata may give the "key" that it has in JSON, or be one of these.
IF_ANY: dict[str, bool] = {"is_optional": True}
"""JSON has the field only where it applies."""
BESIDE: dict[str, bool] = {"is_beside": True}
"""The command line's JSON does not have the field."""

Reader = Callable[[Any], Any]
# For each class that has been made: each field's name, its key, and what makes its value from that in JSON.
_READERS: dict[type, list[tuple[str, str, Reader]]] = {}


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
    def _from_json(cls, text: str, **given: Any) -> Self:
        return cls._from_dict(json.loads(text), **given)

    @classmethod
    def _from_dict(cls, report: dict[str, Any], **given: Any) -> Self:
        if cls not in _READERS:
            fields = dataclasses.fields(cls)
            _READERS[cls] = [(it.name, it.metadata.get("key", it.name), _reader(it.type)) for it in fields]
        wanted = ((name, key, read) for name, key, read in _READERS[cls] if key in report and name not in given)
        return cls(**given, **{name: read(report[key]) for name, key, read in wanted})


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


def _integer(value: int | str) -> int:
    # `int` refuses a text of more than 4,300 digits.
    return int(Decimal(value))


def _reader(annotation: Any) -> Reader:
    """Returns the function that converts a JSON value to the annotated type."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):
        read = _reader(arguments[0])
        return lambda value: None if value is None else read(value)
    if origin is tuple:
        read = _reader(arguments[0])
        return lambda items: tuple(map(read, items))
    if origin is dict:
        return lambda counts: {int(state): _integer(count) for state, count in counts.items()}
    if annotation is Rect:
        return lambda box: Rect(*(_integer(box[key]) for key in ("x_min", "y_min", "width", "height")))
    if annotation is Fraction:
        return lambda text: Fraction(*map(_integer, text.split("/")))
    if isinstance(annotation, type) and issubclass(annotation, Record):
        return annotation._from_dict
    return _integer if annotation is int else lambda value: value

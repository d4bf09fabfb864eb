"""Pictures in memory."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Picture:
    """An image in memory, as `Pattern.picture` returns it. A notebook displays it.

    Attributes:
        format: "png", "svg" or "gif".
        data: the bytes of the image file.
    """

    format: Literal["png", "svg", "gif"]
    data: bytes = field(repr=False)

    def _repr_mimebundle_(self, **_: object) -> dict[str, bytes | str]:
        return {"image/svg+xml": self.data.decode()} if self.format == "svg" else {f"image/{self.format}": self.data}

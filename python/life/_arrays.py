"""The code that uses NumPy. This module is imported by the first call that needs it."""

from ._errors import InputError

try:
    import numpy
    from numpy.typing import ArrayLike, NDArray
except ImportError:
    raise ImportError("arrays need NumPy: pip install numpy") from None


def states_of(array: ArrayLike) -> NDArray[numpy.uint8]:
    """Returns the array as C-contiguous uint8, without a copy if it already is."""
    cells = numpy.asarray(array)
    if cells.dtype.kind not in "biuf":
        raise TypeError(f"an array of states holds numbers or bools, not {cells.dtype}")
    if cells.ndim != 2:
        raise InputError(f"the array needs 2 dimensions, not {cells.ndim}")
    if cells.dtype in (numpy.uint8, numpy.bool_):
        # A bool is not just viewed as a byte, since Pillow's True is 255.
        return numpy.ascontiguousarray(cells, numpy.uint8)
    with numpy.errstate(invalid="ignore"):
        states = cells.astype(numpy.uint8, order="C")
    if not numpy.array_equal(states, cells):
        y, x = numpy.unravel_index(numpy.argmax(states != cells), cells.shape)
        raise InputError(f"the array has {cells[y, x]} at [{y}, {x}], but a state is a whole number from 0 to 255")
    return states


def empty_space(shape: tuple[int, int]) -> NDArray[numpy.uint8]:
    try:
        return numpy.zeros(shape, numpy.uint8)
    except (ValueError, OverflowError, MemoryError):
        raise InputError("the array would not fit the memory; give a smaller window") from None

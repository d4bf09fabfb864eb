"""NumPy's arrays, in and out."""

import subprocess
import sys
from typing import Any

import numpy
import pytest

import life
from life import Pattern

BOARD = numpy.random.default_rng(1).integers(0, 2, (37, 131), numpy.uint8)


def test_the_row_comes_first(glider: Pattern) -> None:
    rows = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert (glider.to_numpy().tolist(), glider.to_numpy().dtype) == (rows, numpy.dtype("uint8"))
    assert Pattern.from_numpy(rows) == glider
    assert glider.shifted(10**30, 0).to_numpy(window=(10**30 + 1, 1, 3, 2)).tolist() == [[0, 1, 0], [1, 1, 0]]


def test_a_torus_steps_as_numpy_does() -> None:
    neighbours = sum(numpy.roll(BOARD, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)) - BOARD
    expected = (neighbours == 3) | ((neighbours == 2) & (BOARD == 1))
    assert numpy.array_equal(Pattern.from_numpy(BOARD, "B3/S23:T131,37").advanced(1).to_numpy(), expected)


@pytest.mark.parametrize("dtype", ["bool", "int8", "int64", ">u2", "float32"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_any_numbers_in_either_order_will_do(dtype: str, order: Any) -> None:
    array = BOARD.astype(dtype, order=order)
    array.flags.writeable = False
    assert set(Pattern.from_numpy(array)) == {(x, y) for y, x in numpy.argwhere(BOARD)}


def test_any_byte_but_zero_is_true_in_a_bool() -> None:
    assert Pattern.from_numpy(numpy.full((2, 2), 255, numpy.uint8).view(bool), "/2/256").state_counts == {1: 4}


def test_states_and_large_arrays_come_back_as_they_were() -> None:
    states = numpy.arange(1, 256, dtype=numpy.uint8).reshape(15, 17)
    assert numpy.array_equal(Pattern.from_numpy(states, rule="/2/256").to_numpy(), states)
    large = numpy.eye(8200, dtype=numpy.uint8)
    assert numpy.array_equal(Pattern.from_numpy(large).to_numpy(), large)


def test_a_pattern_shares_nothing_with_an_array() -> None:
    array = numpy.ones((2, 2), numpy.uint8)
    block = Pattern.from_numpy(array)
    array[:] = block.to_numpy()[:] = 0
    assert block.population == 4


def test_empty_arrays_and_numpy_integers_will_do(glider: Pattern) -> None:
    assert Pattern().to_numpy().shape == (0, 0)
    assert not Pattern.from_numpy(numpy.zeros((5, 0)))
    assert glider.advanced(numpy.int64(4)) == glider.shifted(numpy.int8(1), numpy.uint64(1))
    assert Pattern.from_cells(numpy.array(list(glider))) == glider


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (BOARD[0], "2 dimensions"),
        (BOARD * 255, "state 255, but the rule has only 0 to 1"),
        ([[0, 256]], r"256 at \[0, 1\]"),
        ([[-1]], "-1 at"),
        ([[0.5]], "0.5 at"),
        ([[numpy.nan]], "nan at"),
    ],
)
def test_a_wrong_array_is_refused(array: Any, message: str) -> None:
    with pytest.raises(life.InputError, match=message):
        Pattern.from_numpy(array)


@pytest.mark.parametrize("generations", [10**8, 10**12, 10**100])
def test_an_array_beyond_the_memory_is_refused(generations: int) -> None:
    with pytest.raises(life.InputError, match="smaller window"):
        life.load("gosper")[generations].to_numpy()


def test_all_else_works_without_numpy() -> None:
    script = "import sys; sys.modules['numpy'] = None; import life; p = life.load('glider'); print(p.census().lifespan); p.to_numpy()"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.stdout, done.stderr.splitlines()[-1]) == ("0\n", "ImportError: arrays need NumPy: pip install numpy")

"""Bad input raises an ordinary exception that names the cause."""

import os
import subprocess
import sys

import pytest

import life

WRONG_VALUES = {
    "Rule('B9/S23')": "9",
    "Pattern('o!', rule='nonsense')": "nonsense",
    "Pattern('x = 1, y = 1\\no%!')": "line 2, column 2",
    "Pattern('x = 3, y = 1, rule = B3/S23:T2,2\\n3o!')": "grid",
    "Pattern.from_cells([(2**70, 0)])": r"2\^62",
    "Pattern.from_cells([(0, 0, 2)])": "state 2",
    "Pattern.from_cells([(0,)])": r"\(x, y\)",
    "Rect(0, 0, -1, 1)": "1 or more",
    "load('glidr')": "nearest name is `glider`",
    "load('random:9x9', density=2)": "0 to 1",
    "load('acorn')[-1]": "cannot be rewound",
    "glider[1, 2, 3]": "x and y",
    "glider[10**10001]": "10001 digits",
    "glider.advanced(1e100)": r"10\*\*100",
    "glider.advanced(0.5)": "no exact count",
    "glider.advanced(1, backend='quick')": "hashlife",
    "glider.advanced(1, backend='ranged')": "Larger than Life",
    "glider.advanced(1, threads=0)": "1 or more",
    "glider.advanced(1, threads=10**30)": "too large",
    "glider.advanced(1, memory=500)": "megabyte",
    "glider.advanced(1, timeout=float('nan'))": "seconds",
    "glider.shifted(2**50000, 0)": "must fit",
    "glider.oriented('left')": "rot90",
    "glider | glider.with_rule('HighLife')": "with_rule",
    "glider.with_rule('B3/S23:T2,2')": "larger grid",
    "glider[10**30].cells()": r"2\^62",
    "glider.save('glider.doc')": "end it in .rle",
    "glider.render('glider.jpg')": ".png, .svg or .gif",
    "glider.picture(frames=3)": "GIF",
    "glider.picture(size=(10**6, 10**6))": "pixels",
    "Pattern('glider')": r"load\(\)",
    "glider.run(9, plot='plot.svg')": ".png",
    "glider.run()": "to=",
    "glider.run(9, until='never')": "population>",
    "load('gosper')[10**100].to_rle()": "macrocell",
    "collide(load('block'), load('block'))": "move",
    "soup_search(1, shard='1/2')": "needs a seed",
    "soup_search(1, rule='B3/S23:T9,9')": "unbounded",
    "SoupCensus.from_json('{}')": "soup",
    "merge([])": "nothing to merge",
}
WRONG_TYPES = [
    "Pattern([(0, 0)])",
    "Pattern('o!', rule=3)",
    "Pattern.from_cells([(0.5, 0)])",
    "Pattern.from_numpy([['o']])",
    "Pattern.from_cells({(0, 0): 2})",
    "glider in glider",
    "load(3)",
    "glider.advanced(None)",
    "glider.advanced(1, timeot=1)",
    "glider.advanced(1, progress=True)",
    "glider.census(backend='tiles')",
    "glider.shifted('1', 0)",
    "glider.find('glider')",
    "glider[0:3, 0:3]",
    "glider | 1",
    "advance_all([glider, 'block'], 1)",
    "merge(['{}'])",
]


def evaluate(expression: str) -> None:
    eval(expression, vars(life) | {"glider": life.load("glider")})


@pytest.mark.parametrize("expression", WRONG_VALUES)
def test_a_wrong_value_is_a_value_error(expression: str) -> None:
    with pytest.raises(life.InputError, match=WRONG_VALUES[expression]) as caught:
        evaluate(expression)
    assert isinstance(caught.value, ValueError) and isinstance(caught.value, life.Error)


@pytest.mark.parametrize("expression", WRONG_TYPES)
def test_a_wrong_type_is_a_type_error(expression: str) -> None:
    with pytest.raises(TypeError):
        evaluate(expression)


def test_trouble_with_a_file_is_an_os_error(glider: life.Pattern) -> None:
    with pytest.raises(FileNotFoundError, match="no folder"):
        glider.save("no/such/folder.rle")
    with pytest.raises(life.FileError):
        glider.save("/dev/full", format="rle")


def test_a_wrong_instruction_set_is_named() -> None:
    command = [sys.executable, "-c", "import life; life.load('glider')[4]"]
    done = subprocess.run(command, env=os.environ | {"LIFE_SIMD": "mmx"}, capture_output=True, text=True, check=False)
    assert done.stderr.splitlines()[-1].startswith("life.InputError: LIFE_SIMD: `mmx`")

"""The calls that a search makes millions of times."""

import csv
import inspect
import re
from pathlib import Path

import pytest

import life
from life import Pattern, load


def test_an_apgcode_names_what_the_whole_pattern_is_or_becomes() -> None:
    assert [load(name).apgcode for name in ("glider", "block", "diehard")] == ["xq4_153", "xs4_33", "xs0_0"]
    assert Pattern("2o$o!").apgcode == "xs4_33"
    assert load("r-pentomino").apgcode is None


def test_keys_ignore_position_and_symmetric_keys_orientation_too() -> None:
    phases = [load("glider")[n].shifted(10**n, 0) for n in range(40)]
    assert len({phase.key() for phase in phases}) == 4
    assert len({phase.symmetric_key() for phase in phases}) == 2


def test_a_rect_unpacks_as_a_window() -> None:
    box = load("gosper").shifted(3, -4).bounding_box
    assert box is not None
    assert tuple(box) == (3, -4, 36, 9)


def test_try_placings_gives_what_a_loop_gives() -> None:
    block, glider = load("block"), load("glider")
    placings: list[str | tuple[int, int]] = ["gen1,flipx,9,-9", *((x, -9) for x in range(-20, 0))]
    ends = [(block | glider.placed(placing))[200] for placing in placings]
    assert life.try_placings(block, glider, placings, 200) == [end.population for end in ends]
    assert life.try_placings(block, glider, iter(placings), 200, ask="pattern") == ends
    assert life.try_placings(block, glider, placings, 200, ask="key") == [end.key() for end in ends]
    assert life.try_placings(block, glider, placings, 200, ask="apgcode") == [end.apgcode for end in ends]
    assert life.try_placings(block, glider, placings, 200, ask="bounding_box") == [end.bounding_box for end in ends]
    censuses = life.try_placings(block, glider, placings, ask="census")
    assert [census.objects for census in censuses] == [end.census().objects for end in ends]
    assert life.try_placings(block, glider, [], 1) == []


def test_try_placings_names_what_is_wrong() -> None:
    block = load("block")
    with pytest.raises(life.InputError, match="size.* is not population"):
        life.try_placings(block, block, [(5, 5)], 1, ask="size")  # type: ignore[call-overload]
    with pytest.raises(life.InputError, match="sideways"):
        life.try_placings(block, block, ["sideways"], 1)


def test_the_benchmark_of_breadth_has_every_command_and_call() -> None:
    project = Path(__file__).parents[2]
    with open(project / "benches/breadth.tsv") as table:
        jobs = [(job["front"], job["job"]) for job in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)]
    commands = re.findall(r"^    ([A-Z][a-z]+)[(,]", (project / "src/bin/life/cli.rs").read_text(), re.MULTILINE)
    # The viewer needs a terminal.
    assert {it.lower() for it in commands} - {job.split()[0] for front, job in jobs if front == "command"} == {"view"}
    calls = {name for name, _ in inspect.getmembers(Pattern, inspect.isroutine) if not name.startswith("_")}
    calls |= {name for name in life.__all__ if inspect.isroutine(getattr(life, name))}
    assert calls <= {name for front, job in jobs if front == "python" for name in re.findall(r"\.(\w+)\(", job)}

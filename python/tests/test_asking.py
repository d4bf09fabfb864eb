"""Questions and searches, against published figures and the command line."""

import pickle
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import pytest

import life
from life import Pattern, load

ASH_OF_R_PENTOMINO = {"xs4_33": 8, "xq4_153": 6, "xp2_7": 4, "xs6_696": 4, "xs5_253": 1, "xs6_356": 1, "xs7_2596": 1}
SAME_AS_COMMAND: dict[str, Callable[[], Any]] = {
    "info gosper": lambda: load("gosper"),
    "info random:9x9 --seed 7": lambda: load("random:9x9", seed=7),
    "info wireworld": lambda: load("wireworld"),
    "run acorn --gens 99 --backend tiles --until population>50": lambda: load("acorn").run(
        99, backend="tiles", until="population>50"
    ),
    "identify weekender": lambda: load("weekender").identify(),
    "identify gosper": lambda: load("gosper").identify(),
    "census r-pentomino": lambda: load("r-pentomino").census(),
    "census gosper": lambda: load("gosper").census(),
    "formula gosper": lambda: load("gosper").formula(),
    "objects r-pentomino --gens 1103": lambda: load("r-pentomino").objects(generations=1103),
    "find glider gosper --gens 300": lambda: load("gosper").find(load("glider"), generations=300),
    "diff glider glider@rot90 --up-to symmetry": lambda: load("glider").diff(load("glider@rot90"), up_to="symmetry"),
    "collide glider block": lambda: life.collide(load("glider"), load("block")),
    "soup --count 20 --seed a": lambda: life.soup_search(20, seed="a"),
    "compare glider --gens 4 --backends tiles,hashlife": lambda: load("glider").compare(
        4, backends=["tiles", "hashlife"]
    ),
}


def comparable(value: Any) -> Any:
    """With whole numbers as text, and without what differs from run to run."""
    if isinstance(value, dict):
        return {
            str(key): None if key in ("seconds", "generations_per_second") else comparable(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return str(value) if type(value) is int else value


@pytest.mark.parametrize("command", SAME_AS_COMMAND)
def test_a_result_has_the_command_lines_keys_and_pickles(command: str, command_line: Callable[..., Any]) -> None:
    result = SAME_AS_COMMAND[command]()
    assert comparable(result.to_dict()) == comparable(command_line(*command.split()))
    assert pickle.loads(pickle.dumps(result)) == result


def test_objects_are_identified() -> None:
    ship = load("lwss").identify()
    assert (ship.kind, ship.period, ship.speed, ship.apgcode, ship.mod) == (
        "spaceship",
        4,
        "c/2 orthogonal",
        "xq4_6frc",
        2,
    )
    gun = load("gosper").identify()
    assert (gun.kind, gun.period, gun.leading, gun.proved) == ("linear_growth", 30, Fraction(1, 6), False)


def test_the_r_pentomino_leaves_its_known_ash() -> None:
    census = load("r-pentomino").census()
    assert (census.lifespan, census.population, census.objects) == (1103, 116, ASH_OF_R_PENTOMINO)
    assert (census.listing[0].name, sum(ships.count for ships in census.ships)) == ("block", 6)
    objects = load("r-pentomino").objects(generations=1103)
    assert len(objects) == sum(ASH_OF_R_PENTOMINO.values())
    assert {cell for it in objects for cell in load(f"{it.apgcode}@{it.placing}")} == set(load("r-pentomino")[1103])


def test_copies_are_found_counted_and_replaced(glider: Pattern) -> None:
    gun, later = load("gosper"), load("gosper")[300]
    matches = gun.find(glider, generations=300)
    assert len(matches) == matches.count == 10
    copies = Pattern()
    for match in matches:
        copies |= glider[match.phase].oriented(match.orientation).placed(f"{match.x},{match.y}")
    assert later - copies == gun == later.replace(glider, Pattern())
    assert glider.placed(matches[0].placing) - later == Pattern()
    assert gun.count(glider, generations=30 * 10**20) == 10**20


def test_a_needle_takes_the_rule_of_what_is_searched(glider: Pattern) -> None:
    assert glider.with_rule("HighLife")[2].count(glider) == 1


def test_envelopes_formulas_and_differences(glider: Pattern) -> None:
    assert Pattern("3o!").envelope(10**30) == Pattern("bo$3o$bo!").shifted(0, -1)
    formula = load("gosper").formula()
    assert (formula.period, formula.polynomials[0]) == (30, (Fraction(36), Fraction(1, 6)))
    diff = glider.diff(glider[1])
    assert (diff.same, bool(diff), diff.difference) == (False, True, glider ^ glider[1])
    assert glider.diff(glider[1], coloured=True).difference.population == (glider | glider[1]).population
    assert glider.diff(glider[1], up_to="phase").same


def test_two_gliders_meet_in_the_71_known_ways(glider: Pattern) -> None:
    assert len(life.collide(glider, glider)) == 71
    blocks = life.collide(glider, glider, makes=load("block"), clean=True)
    assert [way.objects for way in blocks] == [way.pattern.census().objects for way in blocks] == [{"xs4_33": 1}] * 6
    assert blocks.stamp_collection.population == 60


def test_shards_of_a_soup_search_add_up(tmp_path: Path) -> None:
    whole = life.soup_search(30, seed="a", symmetry="D2_x", rule="B36/S23")
    shards = [life.soup_search(30, seed="a", symmetry="D2_x", rule="B36/S23", shard=f"{n}/2") for n in (1, 2)]
    assert life.merge(life.SoupCensus.from_json(shard.to_json()) for shard in shards) == whole
    assert life.SoupCensus.from_json(shards[0].to_json()) == shards[0]
    saved = life.soup_search(5, checkpoint=tmp_path / "soups.json")
    assert life.SoupCensus.from_json((tmp_path / "soups.json").read_bytes()) == saved


def test_a_partial_answer_is_raised_and_not_returned(chaos: Pattern) -> None:
    with pytest.raises(life.Stopped) as census:
        chaos.census(timeout=0.1)
    assert (census.value.result.kind, census.value.result.complete) == ("unknown", False)
    with pytest.raises(life.Stopped) as soups:
        life.soup_search(10**9, timeout=0.1)
    assert soups.value.result.soups < 10**9 and soups.value.result.left
    with pytest.raises(life.Stopped) as envelope:
        chaos.envelope(10**9, timeout=0.1)
    assert envelope.value.result == chaos.envelope(envelope.value.result.generation)

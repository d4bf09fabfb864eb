"""Searches by trial. The known answers are those of LifeWiki."""

import pickle

import pytest

import life

GLIDER = life.load("glider")


def test_catalysts_come_with_their_placings_and_their_product() -> None:
    bee = life.load("queen-bee")
    found = life.search_catalysts(bee, catalysts=life.load("block"), generations=50, makes="self", clean=True)
    assert pickle.loads(pickle.dumps(found)) == found == life.Findings.from_json(found.to_json())
    shuttle = found[0]
    assert shuttle.catalysts is not None and shuttle.output is not None and shuttle.output.generation == 30
    first, second = (life.load(it.apgcode).placed(it.placing) for it in shuttle.catalysts)
    assert bee | first | second == shuttle.pattern
    with pytest.raises(life.InputError, match="not periodic"):
        life.search_catalysts(bee, catalysts=[GLIDER])


def test_rules_are_found_as_ranges_and_have_their_transitions_as_sets() -> None:
    found = life.search_rules(GLIDER, totalistic=True, speed="c/4d", period=4)
    assert ("B3/S23", "B3678/S0235678", 256) in [(it.min_rule, it.max_rule, it.count) for it in found]
    births, survivals = life.Rule("B2-a/S12").transitions or (frozenset(), frozenset())
    assert births == {"2c", "2e", "2i", "2k", "2n"}
    assert life.Rule.from_transitions(births | {"2a"}, survivals) == life.Rule.from_transitions([2], [1, 2])
    rules = life.sample_rules(20, min_rule="B3/S23", max_rule="B3678/S0235678", totalistic=True, seed=1)
    assert all(GLIDER.with_rule(rule)[4].key() == GLIDER.key() for rule in rules) and len(set(rules)) > 10
    assert life.Rule("Seeds").survey().fate == "explodes"


def test_three_gliders_make_a_pentadecathlon_from_infinity() -> None:
    (way,) = life.collide(GLIDER, GLIDER, GLIDER, makes=life.load("pentadecathlon"), clean=True)
    assert GLIDER | GLIDER.placed(way.placing) | GLIDER.placed(way.further_placings[0]) == way.pattern
    assert way.pattern[-400][400] == way.pattern
    with pytest.raises(life.InputError, match="search parent"):
        life.load("acorn")[-1]


def test_a_rare_object_is_followed_to_its_reaction() -> None:
    soup, rare = life.load("soup:k_bench42"), life.load("xs9_31ego")
    part = soup.isolate(rare)
    assert part is not None and part.appears == soup.run(until=rare).generation
    assert part.pattern[part.appears - part.generation].count(rare) == 1
    assert soup.isolate(life.load("loafer")) is None


def test_given_patterns_have_a_census_with_records() -> None:
    census = life.census_all(life.load(name) for name in ["diehard", "r-pentomino", "acorn"])
    assert [soup.lifespan for soup in census.longest_lived or ()] == [5206, 1103, 130]
    assert life.soup_search(5, seed="k", density=0.3).density == 0.3

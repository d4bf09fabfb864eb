"""Searches for patterns. The counts are those of OEIS A019473 and A056613."""

import json
import pickle
from pathlib import Path

import pytest

import life


def test_a_search_says_what_it_found_or_that_there_is_none() -> None:
    found = life.search_ship("c/4d", size=(4, 4))
    assert (found.outcome, found[0].name, found[0].pattern.apgcode) == ("found", "glider", "xq4_153")
    assert pickle.loads(pickle.dumps(found)) == found
    none = life.search_ship("c/3", width=10, symmetry="even")
    assert (none.outcome, none.proved, bool(none), none.partial is None) == ("none", True, False, False)
    assert life.search_oscillator(2, size=(3, 3), smallest=True)[0].name == "blinker"
    counted = life.search_still_life(12, count=True, pseudo=True)
    assert (counted.count, bool(counted), counted.results) == (55, True, ())


def test_parents_and_completions_stay_in_place() -> None:
    pulsar = life.load("pulsar").shifted(-70, 900)
    assert set(life.search_parent(pulsar, 2)[0].pattern[2].cells()) == set(pulsar.cells())
    corner, unknown = life.Pattern("2o$o!"), life.Pattern("$bo!")
    assert [it.name for it in life.search_complete(corner, unknown=unknown, all=True)] == ["block"]
    assert life.search_complete("oo\no?").results == life.search_complete(corner, unknown=unknown).results


def test_shards_merge_and_checkpoints_resume(tmp_path: Path) -> None:
    shards = [life.search_still_life(13, all=True, shard=f"{index}/3") for index in (1, 2, 3)]
    whole = life.merge(life.Findings.from_json(shard.to_json()) for shard in shards)
    assert (whole.count, whole.outcome, life.merge(shards[:2]).outcome) == (240, "found", "stopped")
    with pytest.raises(life.Stopped) as stop:
        life.search_still_life(30, count=True, timeout=0.1, checkpoint=tmp_path / "c.json")
    assert isinstance(stop.value.result, life.Findings)
    assert json.loads((tmp_path / "c.json").read_text())["outcome"] == stop.value.result.outcome == "stopped"


def test_bad_requests_are_refused() -> None:
    with pytest.raises(life.InputError, match="speed limit"):
        life.search_ship("2c/3")
    with pytest.raises(life.InputError, match="only one"):
        life.search_still_life(4, all=True, count=True)
    with pytest.raises(TypeError, match="width"):
        life.search_oscillator(2, width=4)  # type: ignore[call-arg]

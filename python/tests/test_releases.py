"""What earlier releases pickled still opens, whole. `tests/release/record_pickles.py` made the files."""

import pickle
from pathlib import Path

import life

RELEASES = Path(__file__).parents[2] / "tests/release"


def test_released_pickles_open_whole(glider: life.Pattern) -> None:
    files = sorted(RELEASES.glob("*/pickles.pickle"))
    assert files
    for file in files:
        saved = pickle.loads(file.read_bytes())
        named, original = saved["named"], life.load(RELEASES / "original.rle")
        assert (named, named.rule, named.generation) == (original, original.rule, original.generation)
        assert (named.name, named.comments) == ("Café acorn", ["A first comment.", "A second one."])
        assert (saved["far"], saved["far"].generation) == (glider.shifted(10**30, 10**30), 4 * 10**30)
        assert (saved["history"].state_counts, saved["history"].population) == ({1: 1, 3: 2, 4: 1, 6: 1}, 5)
        assert sorted(saved["embedded"][5].states()) == [(5, 0, 1), (8, 0, 2)]
        assert (saved["rule"], saved["rect"]) == (life.Rule("HighLife:T30,20"), life.Rect(-1, 2, 3, 4))
        assert (saved["identity"].apgcode, saved["census"].lifespan, saved["formula"].period) == ("xq4_153", 1103, 30)
        assert (saved["run"].pattern, len(saved["run"].samples)) == (glider.shifted(2, 2), 3)
        assert (saved["diff"].same, saved["diff"].only_marks_differ) == (False, False)
        assert [len(saved[key]) for key in ("matches", "inventory", "collisions")] == [10, 1, 6]
        other_shard = life.soup_search(20, seed="k_bench", shard="2/2")
        assert life.merge([saved["soups"], other_shard]).objects == life.soup_search(20, seed="k_bench").objects
        assert (saved["stopped"].reason, str(saved["stopped"].pattern.rule)) == ("timeout", "B34/S34")
        assert all(result.to_dict() for result in saved.values() if hasattr(result, "to_dict"))

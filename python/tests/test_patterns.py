"""Making, reading, changing and saving patterns."""

import copy
import itertools
import pickle
import random
from pathlib import Path

import pytest

import life
from life import Pattern, Rect, Rule

GLIDER_CELLS = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
RULE_FILE = "@RULE Swap\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n2,0,0,0,0,1\n"
RULES = ["B3/S23", "B2-a/S12", "B0/S8", "B01/S1", "345/3/6", "WireWorld", "LifeHistory", "R2,C0,S6-9,B7-8,NM"]


@pytest.mark.parametrize(
    "text", ["bo$2bo$3o!", b"bo$2bo$3o!", "\ufeff.O.\r\n..O\r\nOOO\r\n", "[[0,1,0],[0,0,1],[1,1,1]]"]
)
def test_any_text_of_a_pattern_is_read(text: str | bytes) -> None:
    assert set(Pattern(text).cells()) == GLIDER_CELLS


def test_load_takes_what_the_command_line_does(glider: Pattern, tmp_path: Path) -> None:
    (tmp_path / "é.rle").write_text("#N Mine\n#C A note\nx = 3, y = 3\nbo$2bo$3o!")
    own = life.load(tmp_path / "é.rle")
    assert (own, own.name, own.comments) == (glider, "Mine", ["A note"])
    assert life.load("glider@4,5") == glider.shifted(4, 5)
    assert life.load("xs4_33") == Pattern("2o$2o!")
    assert life.load("random:9x7", density=1).population == 63
    assert life.load("random:40x40", seed=3) == life.load("random:40x40", seed=3) != life.load("random:40x40", seed=4)
    drawn = life.load("random:40x40")
    assert life.load("random:40x40", seed=drawn.seed) == drawn
    soup = life.load("soup:a", symmetry="C2_4")
    assert soup == soup.oriented("rot180")
    assert all(life.load(name) for name in life.builtins())


def test_options_say_how_to_read() -> None:
    assert life.load("glider", rule="HighLife").rule == Rule("23/36")
    assert str(life.load("glider", grid=(8, 6)).rule) == "B3/S23:T8,6"
    assert life.load("glider", grid=(8, 6), edges="dead").rule.grid == "P8,6"
    assert life.load("glider", window=(0, 2, 9, 1)) == Pattern("2$3o!", window="0,2,3x1")
    history = "x = 2, y = 1, rule = LifeHistory\nCD!"
    assert (Pattern(history).state_counts, Pattern(history).population) == ({3: 1, 4: 1}, 1)
    assert Pattern(history, all_states=True).population == 2
    assert Pattern(history, "Life").state_counts == {1: 1}
    assert life.load("glider", rule="LifeHistory")[8].with_rule("Life") == life.load("glider@2,2")
    assert Pattern(history, "LifeHistory").state_counts == {3: 1, 4: 1}


def test_what_is_odd_about_a_file_is_a_warning(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.warns(UserWarning, match="no file glider.rle"):
        glider = life.load("glider.rle")
    with pytest.warns(UserWarning, match="generation"):
        glider[4].save("glider.cells")


def test_a_pattern_tells_its_figures(glider: Pattern) -> None:
    box = glider.shifted(-5, 10**30).bounding_box
    assert box is not None
    assert (box.x_min, box.y_min, box.x_max, box.y_max, box.width, box.height) == (-5, 10**30, -3, 10**30 + 2, 3, 3)
    assert (glider.population, glider.generation, glider[1, 0], glider[0, 0], glider[10**40, 0]) == (5, 0, 1, 0, 0)
    assert ((1, 0) in glider, (0, 0) in glider, set(glider)) == (True, False, GLIDER_CELLS)
    assert (Pattern().bounding_box, bool(Pattern()), bool(glider)) == (None, False, True)
    assert repr(glider[4]) == "<life.Pattern: population 5, 3x3 at (1, 1), B3/S23, generation 4>"


def test_cells_are_found_only_when_asked_for() -> None:
    line = Pattern("1000000000000000o!")
    assert [y for _, y in itertools.islice(line.cells(), 3)] == [0, 0, 0]


def test_edits_equal_those_of_sets_of_cells() -> None:
    for seed in range(30):
        draw = random.Random(seed)
        reach = draw.choice([5, 300])
        first, second = ({(draw.randrange(reach), draw.randrange(reach)) for _ in range(99)} for _ in range(2))
        p, q = Pattern.from_cells(first), Pattern.from_cells(second)
        assert [set(r) for r in (p | q, p & q, p ^ q, p - q)] == [
            first | second,
            first & second,
            first ^ second,
            first - second,
        ]
        assert set(p.shifted(-7, seed)) == {(x - 7, y + seed) for x, y in first}
        assert set(p.cropped(Rect(1, 2, 3, 200))) == {(x, y) for x, y in first if 1 <= x < 4 and 2 <= y < 202}
        assert set(p) == first


def test_turns_are_clockwise_and_keep_the_corner() -> None:
    hook = Pattern("3o$o!").shifted(5, 5)
    assert hook.oriented("rot90") == Pattern("2o$bo$bo!").shifted(5, 5)
    assert len({hook.oriented(orientation) for orientation in life.ORIENTATIONS}) == 8
    assert hook.placed("rot90,1,2") == Pattern("2o$bo$bo!").shifted(1, 2)


def test_states_are_kept() -> None:
    wire = Pattern.from_cells([(0, 0, 2), (1, 0, 1), (2, 0, 3)], rule="WireWorld")
    assert sorted(wire[1].states()) == [(0, 0, 3), (1, 0, 2), (2, 0, 1)]
    assert wire.with_state(2, 0, 1).state_counts == {1: 2, 2: 1}
    with pytest.warns(UserWarning, match="2 of the cells"):
        assert wire.with_rule("Life").population == 1


def test_patterns_are_equal_by_their_cells(glider: Pattern) -> None:
    alike = [glider, glider[4].shifted(-1, -1), glider.with_rule("WireWorld"), glider.with_rule("/2/3:T9,9")]
    assert len(set(alike)) == 1
    assert glider != glider.shifted(1, 0)
    assert glider.with_rule("/2/3") != glider.with_rule("/2/3").with_state(1, 0, 2)
    assert glider != glider.with_rule("B0/S1").with_generation(1), "its cells are dead ones"
    with pytest.raises(AttributeError):
        glider.population = 4  # type: ignore[misc]


@pytest.mark.parametrize("rule", [*RULES, "B3/S23:K20*,20"])
def test_pickles_keep_the_rule_and_the_generation(rule: str) -> None:
    pattern = life.load("random:9x9", seed=2).with_rule(rule)[3]
    for twin in pickle.loads(pickle.dumps(pattern)), copy.deepcopy(pattern), Pattern(pattern.to_rle()):
        assert (twin, twin.rule, twin.generation, twin[5]) == (pattern, Rule(rule), 3, pattern[5])
    assert pickle.loads(pickle.dumps(pattern.rule)) == pattern.rule


def test_pickles_keep_huge_patterns_names_and_rule_files(tmp_path: Path) -> None:
    gun = life.load("gosper")
    assert pickle.loads(pickle.dumps(gun)).to_dict() == gun.to_dict()
    assert pickle.loads(pickle.dumps(gun[10**100])) == gun[10**100]
    (tmp_path / "Swap.rule").write_text(RULE_FILE)
    assert Rule(tmp_path / "Swap.rule") == Rule("Swap", rule_folders=[tmp_path])
    saved = pickle.dumps(Pattern("A!", rule="Swap", rule_folders=[tmp_path]))
    (tmp_path / "Swap.rule").unlink()
    assert pickle.loads(saved)[1][0, 0] == 2


@pytest.mark.parametrize("name", ["p.rle", "p.mc", "p.rle.gz"])
def test_saved_patterns_load_whole(name: str, tmp_path: Path) -> None:
    pattern = life.load("gosper", rule="HighLife")[45]
    pattern.save(tmp_path / name)
    loaded = life.load(tmp_path / name)
    assert (loaded, loaded.rule, loaded.generation) == (pattern, pattern.rule, 45)


def test_texts_are_in_the_format_that_is_asked_for(glider: Pattern) -> None:
    assert glider.to_rle().endswith("x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n")
    assert glider.to_text("life106").startswith("#Life 1.06\n")


def test_a_rule_tells_what_it_is() -> None:
    rule = Rule("HighLife:T30,20")
    assert (str(rule), repr(rule)) == ("B36/S23:T30,20", 'Rule("B36/S23:T30,20")')
    assert (rule.births, rule.survivals, rule.states, rule.has_b0, rule.is_isotropic) == (
        [3, 6],
        [2, 3],
        2,
        False,
        True,
    )
    assert (rule.grid, rule.grid_rect) == ("T30,20", Rect(-15, -10, 30, 20))
    assert Pattern(rule=rule).with_rule("Life").rule.grid == "T30,20"
    assert Pattern(rule=rule).with_rule("Life:").rule == Pattern(rule=rule).with_rule(Rule()).rule == Rule()


def test_the_pickles_of_the_first_release_still_load() -> None:
    saved = (
        b"(clife._native\n_unpickle\n(V#CXRLE Pos=0,1 Gen=1\\u000ax = 3, y = 3, rule = B3/S23\\u000aobo$b2o$bo!\n"
        b"(V#N Glider\\u000ax = 0, y = 0, rule = B3/S23\\u000a!\nVglider@gen1\nVcells\nNttR"
        b"cbuiltins\ngetattr\n(clife._native\n_unpickle\n(Vx = 0, y = 0, rule = B36/S23:T8,8\\u000a!\nNtRVrule\ntR"
        b"clife\nRect\n(I1\nI2\nI3\nI4\ntRl."
    )
    pattern, rule, rect = pickle.loads(saved)
    assert (pattern, pattern.generation, pattern.name) == (life.load("glider")[1], 1, "Glider")
    assert (rule, rect) == (Rule("HighLife:T8,8"), Rect(1, 2, 3, 4))


def test_a_pickle_keeps_marks_and_whether_they_count() -> None:
    for all_states, population in [(False, 1), (True, 2)]:
        pattern = life.Pattern("x = 2, y = 1, rule = LifeHistory\nAB!", all_states=all_states)
        twin = pickle.loads(pickle.dumps(pattern))
        assert (twin.state_counts, twin.population) == ({1: 1, 2: 1}, population)


def test_the_package_has_the_notices_of_its_dependencies() -> None:
    notices = (Path(life.__file__).parent / "NOTICES.txt").read_text(encoding="utf-8")
    assert "pyo3" in notices and "DejaVu" in notices

"""The manual's examples and the notebook do what they show."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import life

PROJECT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_they_show(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", (PROJECT / page).read_text(), re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_the_docstrings_example_does_too() -> None:
    outcome = doctest.testmod(life)
    assert outcome.attempted > 0 and outcome.failed == 0


def test_a_cluster_loses_no_result_with_a_worker(tmp_path: Path) -> None:
    [script] = re.findall(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "search.py").write_text(script)
    command = [sys.executable, "search.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    assert "killed by signal 9" in done.stderr or "Restarting worker" in done.stderr
    assert life.SoupCensus.from_json(done.stdout) == life.soup_search(4000, seed="mine")


def test_the_notebook_runs_and_has_pictures(tmp_path: Path) -> None:
    notebook = nbformat.read(PROJECT / "examples/eater_search.ipynb", 4)  # type: ignore[no-untyped-call]
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in data or "image/gif" in data for data in shown) >= 4

"""Pictures in files and in notebooks."""

import io
from pathlib import Path
from xml.etree import ElementTree

import numpy
from PIL import Image, ImageSequence

import life
from life import Pattern


def test_a_picture_has_a_dark_pixel_for_each_cell(glider: Pattern, tmp_path: Path) -> None:
    glider.render(tmp_path / "glider.png", generations=4, cell_size=1, window=(0, 0, 5, 4))
    is_dark = numpy.asarray(Image.open(tmp_path / "glider.png").convert("L")) < 128
    assert numpy.array_equal(is_dark, glider.shifted(1, 1).to_numpy((0, 0, 5, 4)))
    assert life.load(tmp_path / "glider.png").diff(glider, up_to="shift").same


def test_a_gif_has_one_period_unless_told_otherwise() -> None:
    def frames(picture: life.Picture) -> int:
        return len(list(ImageSequence.Iterator(Image.open(io.BytesIO(picture.data)))))

    assert frames(life.load("pentadecathlon").picture("gif")) == 15
    assert frames(life.load("acorn").picture("gif", frames=7, every=10, counter=True, age=4, theme="dark")) == 7


def test_a_notebook_can_show_any_pattern(glider: Pattern) -> None:
    for pattern in Pattern(), glider, life.load("gosper")[10**100], life.load("wireworld"):
        assert max(Image.open(io.BytesIO(pattern._repr_png_())).size) <= 800
    svg = glider.picture("svg", size=(30, 20))._repr_mimebundle_()["image/svg+xml"]
    assert ElementTree.fromstring(svg).get("width") == "30"

"""The manual against the package. RADIXEL_UPDATE_DOCS=1 writes what is generated."""

import os
import re
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import opencv_page
import pytest

from radixel import cv2

ROOT = Path(__file__).parents[2]
UPDATES = "RADIXEL_UPDATE_DOCS" in os.environ


def test_the_table_of_opencvs_functions_is_current():
    page = ROOT / "docs/opencv.md"
    text = page.read_text().partition(opencv_page.HEADING)[0] + opencv_page.section()
    if UPDATES:
        page.write_text(text)
    assert page.read_text() == text


def test_its_rust_names_exist():
    listings = re.sub(r"<[^<>()]*>", "", "".join(path.read_text() for path in ROOT.glob("api/radixel*.txt")))
    assert opencv_page.IN_RUST.keys() <= opencv_page.FUNCTIONS.keys()
    assert [item for item, _ in opencv_page.IN_RUST.values() if not re.search(rf"::{item}\b", listings)] == []


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"```python\n(.*?)```", Path(page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})  # noqa: S102


@pytest.mark.parametrize("command", re.findall(r"`python (examples/.*?)`", (ROOT / "docs/gallery.md").read_text()))
def test_the_examples_make_the_gallery(command, monkeypatch, tmp_path):
    script, name = shlex.split(command)
    shown, made = ROOT / "docs/gallery" / name, tmp_path / name
    monkeypatch.setattr(sys, "argv", [script, str(shown if UPDATES else made)])
    runpy.run_path(str(ROOT / script), run_name="__main__")
    assert UPDATES or np.abs(cv2.imread(made) * 1.0 - cv2.imread(shown)).mean() < 1

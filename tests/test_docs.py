"""The manual agrees with the package."""

import json
import re

import pytest

from kernelviz.course import cells
from kernelviz.proofs.ledger.claims import catalogue
from tests import ROOT


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_map_lists_every_claim_once():
    table = page("docs/claims.md").split("## The map")[1].split("\n\nThe steps")[0]
    assert sorted(re.findall(r"`(.+?)`", table)) == sorted(catalogue())


@pytest.mark.parametrize("name", ["README.md", "docs/python.md", "docs/machines.md"])
def test_the_examples_run(name):
    examples = re.findall(r"^```python\n(.*?)^```", page(name), re.DOTALL | re.MULTILINE)
    names = {}
    exec("\n".join(examples), names)
    assert not names["kv"].verify(names["approx"]).failed


def test_the_page_on_your_own_proofs_runs():
    examples = re.findall(r"^```python\n(.*?)^```", page("docs/own-proofs.md"), re.S | re.M)
    exec("\n".join(examples), names := {})
    assert names["found"].ratio == pytest.approx(1) and callable(names["test_weyl"])


def test_the_readme_links_to_every_lesson_and_page():
    linked = set(re.findall(r"\]\((.+?)\)", page("README.md")))
    files = [*ROOT.glob("notebooks/[0-9]*.ipynb"), *ROOT.glob("docs/*.md")]
    wanted = {path.relative_to(ROOT).as_posix() for path in files}
    assert all((ROOT / link).exists() for link in linked)
    assert wanted - linked == {"docs/index.md", "docs/reference.md"}  # the book's own


def lesson(number):
    (path,) = ROOT.glob(f"notebooks/{int(number):02}-*.ipynb")
    return json.loads(path.read_text(encoding="utf-8"))


def test_the_teaching_guide_names_slides_that_the_decks_have_in_that_order():
    rows = re.findall(r"\| (\d+) \| (\*[^|]+) \|", page("docs/teaching.md"))
    assert len(rows) > 15
    for number, named in rows:
        opening = (c for c in lesson(number)["cells"] if cells.slide_type(c) == "slide")
        headings = (cells.source(cell).lstrip("#* ") for cell in opening)
        for title in re.findall(r"\*(.+?)\*", named):
            assert any(heading.startswith(title) for heading in headings), (number, title)


def test_the_teaching_guide_sets_exercises_that_exist():
    sets = re.findall(r"(\d+): ([\d, ]+)[;|]", page("docs/teaching.md"))
    assert len(sets) == len(list(ROOT.glob("notebooks/*.ipynb")))
    for number, chosen in sets:
        assert max(map(int, chosen.split(","))) <= len(cells.exercises(lesson(number)))

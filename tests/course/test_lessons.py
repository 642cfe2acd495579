"""What every lesson must keep to. nbval runs the notebooks; these tests read them."""

import html
import json
import re
from functools import cache
from itertools import pairwise

import nbformat
import pytest

import kernelviz as kv
from kernelviz import course
from kernelviz.course import cells
from kernelviz.course.cells import source, tagged, tags
from kernelviz.exercises.checking import Exercise
from kernelviz.exercises.checking.feedback import Outcome
from kernelviz.proofs.ledger.claims import RESULTS, catalogue

LESSONS = course.lessons()
CLAIM_ID = rf"(?:{'|'.join(RESULTS)})(?:\.\w+)*"


@cache
def load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def of_type(nb, kind):
    return [cell for cell in nb["cells"] if cell["cell_type"] == kind]


def text(nb, kind):
    return "\n\n".join(map(source, of_type(nb, kind)))


def prose(nb):
    return re.sub(r"```.*?```|`[^`\n]*`", "", text(nb, "markdown"), flags=re.DOTALL)


def outputs(nb):
    return [output for cell in of_type(nb, "code") for output in cell["outputs"]]


def shown(output, kind="text/plain"):
    return "".join(output.get("data", {}).get(kind, output.get("text", "")))


def everything(nb):
    return "\n".join([*map(source, nb["cells"]), *map(shown, outputs(nb))])


def links(markdown):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"\$\$.*?\$\$|\$.*?\$", "", markdown, flags=re.S))


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def nb(path):
    return load(path)


def test_the_five_parts_come_in_order_under_headings(nb, path):
    opening = [(tag, cell) for cell in nb["cells"] for tag in tags(cell) if tag in cells.PARTS]
    assert tuple(tag for tag, _ in opening) == cells.PARTS
    title, *others = (cell for _, cell in opening)
    assert title is nb["cells"][0]
    assert source(title).startswith(f"# {int(path.name[:2])}. ")
    assert re.search(r"\d+ minutes", source(title))
    assert all(source(cell).startswith("## ") for cell in others)


def test_headings_skip_no_level(nb):
    levels = [len(marks) for marks in re.findall(r"^(#+) ", prose(nb), re.MULTILINE)]
    assert levels.count(1) == 1
    assert all(after <= before + 1 for before, after in pairwise(levels))


def explorers_in(cell):
    about = (output.get("metadata", {}).get("kernelviz", {}) for output in cell.get("outputs", []))
    return [found["explorer"] for found in about if "explorer" in found]


def open_words(cell):
    return len(cells.FOLD.sub("", source(cell)).split()) if cell["cell_type"] == "markdown" else 0


def test_it_opens_on_an_explorer(nb):
    (main,) = tagged(nb, cells.MAIN_EXPLORER)
    (name,) = explorers_in(main)
    assert name in kv.explorers.catalogue()
    assert main is next(cell for cell in nb["cells"] if explorers_in(cell))
    assert nb["cells"].index(main) < nb["cells"].index(tagged(nb, "part-statement")[0])


def test_it_has_at_most_1800_words_outside_folds(nb):
    assert sum(map(open_words, nb["cells"])) <= 1800


def test_there_is_something_to_do_within_300_words_and_then_every_500(nb):
    stretches = [0]
    for cell in nb["cells"]:
        stretches[-1] += open_words(cell)
        if explorers_in(cell) or {"prediction", "exercise"} & set(tags(cell)):
            stretches.append(0)
    assert stretches[0] <= 300 and max(stretches) <= 500, stretches


def test_a_prediction_offers_choices_with_replies_and_one_is_right(nb):
    predictions = tagged(nb, "prediction")
    assert len(predictions) >= 2
    for number, cell in enumerate(predictions, 1):
        assert source(cell).startswith(f"**Predict {number}.** ")
        choices, replies = zip(*cells.folds(cell), strict=True)
        assert 2 <= len(choices) <= 4 and not any("$" in choice for choice in choices)
        assert [choice[:4] for choice in choices] == [f"({c}) " for c in "abcd"[: len(choices)]]
        verdicts = sorted(reply.split()[0] for reply in replies)
        assert verdicts == ["**No.**"] * (len(choices) - 1) + ["**Yes.**"]
        assert cells.slide_type(cell) != "skip"


def test_hints_solutions_and_slips_of_typing_are_folded(nb):
    for role in cells.FOLDS:
        for cell in tagged(nb, role):
            assert cells.FOLD.fullmatch(source(cell)) and cells.folds(cell)[0][0] == role.title()
    unfolded = cells.FOLD.sub("", text(nb, "markdown"))
    assert "<details" not in unfolded, "a fold lacks its blank lines"
    assert "slip of typing" not in unfolded


def test_exercises_do_not_wait_at_the_end(nb):
    first, end = tagged(nb, "exercise")[0], tagged(nb, "part-break-it")[0]
    assert nb["cells"].index(first) < nb["cells"].index(end)


def test_it_ends_with_the_tally_of_its_exercises(nb):
    (tally,) = tagged(nb, "tally")
    assert tally is of_type(nb, "code")[-1]
    (module,) = set(re.findall(r"kv\.exercises\.(\w+)\.\w+\.check\(", text(nb, "code")))
    assert source(tally) == f'kv.exercises.tally("{module}")'


def test_its_deck_shows_every_step_that_it_cites(nb):
    slides = [c for c in of_type(nb, "markdown") if cells.slide_type(c) != "skip"]
    deck = cells.FOLD.sub("", "\n".join(map(source, slides)))
    cited = set(re.findall(r"\bSteps? (\d+)", deck))
    assert cited <= set(re.findall(r"^#+ Step (\d+)", deck, re.MULTILINE))


def test_it_is_a_deck_without_the_solutions(nb):
    kinds = [cells.slide_type(cell) for cell in nb["cells"]]
    assert kinds[0] == "slide" and kinds.count("slide") >= 4
    assert set(kinds) <= {"slide", "skip", None}
    assert all(cells.slide_type(cell) == "skip" for cell in tagged(nb, "solution"))
    assert cells.slide_type(tagged(nb, cells.MAIN_EXPLORER)[0]) != "skip"


def test_it_was_run_with_no_error(nb):
    nbformat.validate(nb)
    assert all(cell["execution_count"] for cell in of_type(nb, "code")), "nbval skips the others"
    assert not [o for o in outputs(nb) if o["output_type"] == "error" or o.get("name") == "stderr"]


def test_it_holds_nothing_of_the_kernel_or_machine_that_ran_it(nb):
    assert "widgets" not in nb["metadata"]
    assert not any(cells.WIDGET_VIEW in output.get("data", {}) for output in outputs(nb))
    local = r"(?<![\w.])/(?:home|Users|root|tmp|work|opt|usr|var)/|[A-Z]:\\Users| at 0x[0-9a-f]+"
    assert not re.findall(local, everything(nb))


def test_it_is_small(path):
    assert path.stat().st_size <= 1_000_000


def test_every_picture_has_alt_text(nb):
    pictures = [output for output in outputs(nb) if "image/png" in output.get("data", {})]
    assert pictures
    for picture in pictures:
        alt = re.search(r'<img [^>]*alt="([^"]*)"', shown(picture, "text/html"))
        assert alt and len(html.unescape(alt[1]).split()) >= 8, shown(picture)


def test_prose_waves_no_hands_and_names_no_colour(nb):
    waving = "clearly|obviously|trivially|easy to see"
    colours = "red|green|blue|orange|yellow|purple|pink|magenta|grey|gray"
    assert not re.findall(rf"\b(?:{waving}|{colours})\b", prose(nb), re.IGNORECASE)


def test_mathematics_is_written_as_every_viewer_can_typeset_it(nb):
    assert not re.findall(r"\\(?:newcommand|def|label|tag|operatorname)\b", prose(nb))
    for line in prose(nb).splitlines():
        assert not (line.startswith(">") and line.count("$$") % 2), "in a quote, $$…$$ is one line"


def test_links_lead_to_lessons_and_the_last_to_the_next(nb, path):
    names = [lesson.name for lesson in LESSONS]
    assert {link for link in links(prose(nb)) if not link.startswith("https://")} <= set(names)
    following = names[names.index(path.name) + 1 :][:1]
    assert set(following) <= set(links(source(nb["cells"][-1])))


def test_the_claims_that_it_names_exist(nb):
    named = re.findall(rf"[`\"]({CLAIM_ID})[`\"]", "\n".join(map(source, nb["cells"])))
    assert set(named) <= {*catalogue(), *RESULTS}


def test_exercises_are_numbered_and_complete(nb):
    found = cells.exercises(nb)
    assert len(found) >= 4 and sum(bool(e.attempt) for e in found) >= 3
    for number, exercise in enumerate(found, 1):
        assert source(exercise.task).startswith(f"### Exercise {number}. ")
        assert exercise.hint and exercise.solution


def test_untouched_exercises_say_so(nb):
    for attempt in tagged(nb, "attempt"):
        assert shown(attempt["outputs"][-1]).startswith(Outcome.UNTRIED.value)


def test_the_course_has_no_missing_lesson_and_enough_exercises():
    assert [int(lesson.name[:2]) for lesson in LESSONS] == list(range(len(LESSONS)))
    assert sum(len(cells.exercises(load(lesson))) for lesson in LESSONS[:11]) >= 45


def test_the_course_uses_every_check():
    code = "\n".join(text(load(lesson), "code") for lesson in LESSONS)
    written = [
        f"{module}.{name}"
        for module in dir(kv.exercises)
        for name, value in vars(getattr(kv.exercises, module)).items()
        if isinstance(value, Exercise)
    ]
    assert written and not [name for name in written if f"exercises.{name}.check(" not in code]


def test_the_course_shows_every_claim():
    seen = {id for lesson in LESSONS for id in re.findall(CLAIM_ID, everything(load(lesson)))}
    assert not set(catalogue()) - seen

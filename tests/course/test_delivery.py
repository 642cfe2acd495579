import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kernelviz import course
from kernelviz.course.delivery import deliver

NAME = "00-first.ipynb"


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A course of one lesson, which a test can correct."""
    monkeypatch.setattr(course, "LESSONS", tmp_path / "source")
    monkeypatch.setattr(course, "DECK_STYLE", tmp_path / "slides.css")
    course.DECK_STYLE.write_text("style")
    course.LESSONS.mkdir()
    (course.LESSONS / NAME).write_text("first")
    return course.LESSONS / NAME


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my lessons"


def contents(folder):
    return {path.name: path.read_text() for path in folder.glob("*.ipynb")}


def test_an_untouched_lesson_is_corrected_in_place(source, folder):
    deliver(folder)
    source.write_text("corrected")
    assert "Updated" in deliver(folder)[0]
    assert contents(folder) == {NAME: "corrected"}


def test_an_edited_lesson_is_left_alone_until_there_is_a_correction(source, folder):
    deliver(folder)
    (folder / NAME).write_text("my work")
    assert deliver(folder) == []
    source.write_text("corrected")
    assert "00-first-v2.ipynb" in deliver(folder)[0]
    assert deliver(folder) == []
    assert contents(folder) == {NAME: "my work", "00-first-v2.ipynb": "corrected"}


def test_a_file_that_was_there_first_is_kept(source, folder):
    folder.mkdir()
    (folder / NAME).write_text("mine")
    deliver(folder)
    assert contents(folder) == {NAME: "mine", "00-first-v2.ipynb": "first"}


def test_a_deleted_lesson_comes_back(source, folder):
    deliver(folder)
    (folder / NAME).unlink()
    deliver(folder)
    assert contents(folder) == {NAME: "first"}


def test_the_slides_style_arrives_and_a_readers_own_is_kept(source, folder):
    deliver(folder)
    assert (folder / "slides.css").read_text() == "style"
    (folder / "slides.css").write_text("mine")
    course.DECK_STYLE.write_text("corrected")
    deliver(folder)
    assert [path.read_text() for path in sorted(folder.glob("*.css"))] == ["corrected", "mine"]


def test_a_lesson_copied_by_hand_is_corrected_in_place(source, folder):
    folder.mkdir()
    shutil.copy(source, folder)
    deliver(folder)
    source.write_text("corrected")
    deliver(folder)
    assert contents(folder) == {NAME: "corrected"}


def test_a_correction_is_not_written_through_a_link(source, folder, tmp_path):
    folder.mkdir()
    (folder / NAME).symlink_to(shutil.copy(source, tmp_path / "elsewhere"))
    deliver(folder)
    source.write_text("corrected")
    deliver(folder)
    assert contents(folder) == {NAME: "corrected"}
    assert (tmp_path / "elsewhere").read_text() == "first"


def test_no_history_loses_work_or_withholds_a_correction(source, folder):
    @settings(max_examples=60, deadline=None, derandomize=True)
    @given(st.lists(st.sampled_from(["edit first", "edit last", "correct", "forget"]), max_size=8))
    def check(history):
        shutil.rmtree(folder, ignore_errors=True)
        source.write_text("first")
        deliver(folder)
        work = {}
        for step, event in enumerate(history):
            if event == "correct":
                source.write_text(f"correction {step}")
            elif event == "forget":
                (folder / ".kernelviz-delivered").unlink(missing_ok=True)
            else:
                name = sorted(contents(folder))[0 if event == "edit first" else -1]
                work[name] = f"work {step}"
                (folder / name).write_text(work[name])
            deliver(folder)
            assert work.items() <= contents(folder).items()
            assert event != "correct" or source.read_text() in contents(folder).values()

    check()


def test_the_source_folder_is_never_written_to(source):
    assert deliver(source.parent) == []
    with pytest.raises(ValueError, match="source"):
        deliver(source.parent, student=True)
    assert list(source.parent.iterdir()) == [source]


def test_a_file_is_refused_as_the_folder(source):
    with pytest.raises(ValueError, match="is a file"):
        deliver(source)

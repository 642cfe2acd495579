"""A student opens a released homework, is warned, types her ID, and answers a problem."""

import shutil

from playwright.sync_api import expect

from benchmarks.homework import NAME, run

ID, NUMBERS, ANSWER, CHECK = 2, 4, 5, 6  # the cells, down to the first problem's check


def retype(lab, index, *lines):
    """Click into a cell, replace its text by the keyboard, and run it."""
    lab.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".cm-content").click()
    lab.page.keyboard.press("ControlOrMeta+a")
    lab.page.keyboard.insert_text("\n".join(lines))
    lab.page.keyboard.press("ControlOrMeta+Enter")


def test_a_student_is_warned_until_she_types_her_id(lab, tmp_path):
    run(tmp_path, "kernelviz", "homework", ".", "--lessons", "5,7", "--name", NAME)
    run(tmp_path, "nbgrader", "generate_assignment", NAME)
    shutil.copy(tmp_path / "release" / NAME / f"{NAME}.ipynb", lab.folder)
    lab.open(f"{NAME}.ipynb")
    lab.run_all()
    for cell in (ID, NUMBERS, CHECK):
        expect(lab.output(cell)).to_contain_text("You have not given your ID")
    for check in (CHECK, CHECK + 4):  # Run All does not stop at the first
        expect(lab.output(check)).to_contain_text("Not tried yet")

    retype(lab, ID, "import kernelviz.homework", 'kernelviz.homework.sign_in("ada")')
    expect(lab.output(ID)).to_contain_text("those of 'ada'")
    expect(lab.run(NUMBERS)).to_have_text("a = -3.53105\nb = -0.427\nfactor = 1.55858")
    for shift, verdict in [("0", "Not yet"), ("((a - b)**2 / 4 - np.log(factor))**0.5", "Correct")]:
        retype(lab, ANSWER, "def overshoot(a, b, factor):", f"    return (a + b) / 2 + {shift}")
        expect(lab.run(CHECK)).to_contain_text(verdict)

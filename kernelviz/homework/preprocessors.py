"""Steps that a course's settings add to nbgrader, which still does all the marking.

As it comes, it refuses a whole notebook in which a cell was duplicated or the kernel dies. These
steps leave alone any notebook that `kernelviz homework` did not make.
"""

import re
from collections import defaultdict
from copy import deepcopy
from pathlib import Path

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbconvert.exporters.exporter import ResourcesDict
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from traitlets.config.loader import Config, LazyConfigValue

from kernelviz.homework.notebook import MARK
from kernelviz.homework.student import FOLDER, STUDENT

Done = tuple[NotebookNode, ResourcesDict]

MISSING = "This cell was missing from the notebook that was handed in."


def configure(config: Config) -> None:
    """Put our steps among those that a course's settings name, or else among nbgrader's."""
    for converter, name, first in [
        (GenerateAssignment, "preprocessors", [ClearID]),
        (Autograde, "sanitize_preprocessors", [RestoreCells]),
        (Autograde, "autograde_preprocessors", []),
    ]:
        settings = config[converter.__name__]
        steps = settings[name]
        if isinstance(steps, LazyConfigValue):  # unset, or only appended to
            steps = steps.get_value(converter.class_traits()[name].default())
        plain = (Execute, "nbgrader.preprocessors.Execute")
        settings[name] = first + [ExecuteAll if s in plain else s for s in steps if s not in first]


class ClearID(NbGraderPreprocessor):
    """Release no ID that the lecturer typed to try the notebook: it would silence the warning."""

    def preprocess_cell(self, cell: NotebookNode, resources: ResourcesDict, index: int) -> Done:
        cell.source = re.sub(r"(?m)^(kernelviz\.homework\.sign_in)\(.*?\)", r'\1("")', cell.source)
        return cell, resources


class RestoreCells(NbGraderPreprocessor):
    """Give the notebook each released cell once, with its released role.

    nbgrader then puts back the text of the locked ones.
    """

    def preprocess(self, nb: NotebookNode, resources: ResourcesDict) -> Done:
        course, about = self.parent.parent.coursedir, resources["nbgrader"]
        folder = Path(course.format_path(course.release_directory, ".", about["assignment"]))
        path = folder / f"{about['notebook']}.ipynb"
        if path.exists() and MARK in (released := nbformat.read(path, 4)).metadata:
            nb.metadata[MARK], nb.nbformat_minor = True, released.nbformat_minor
            nb.cells = _restored(nb.cells, [cell for cell in released.cells if _key(cell)])
        return nb, resources


def _key(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def _restored(cells: list[NotebookNode], released: list[NotebookNode]) -> list[NotebookNode]:
    copies = defaultdict(list)
    for count, cell in enumerate(cells):
        copies[_key(cell) or cell.get("id")].append(cell)  # some editors drop the metadata
        cell.metadata, cell["id"] = NotebookNode(), f"cell-{count}"
    place = 0
    for original in released:
        found = copies[_key(original)]
        changed = [cell for cell in found if cell.source != original.source]
        if found:
            kept = (changed or found)[-1]
            cells = [c for c in cells if c is kept or c not in found or c in changed]
            kept.metadata, place = original.metadata, cells.index(kept) + 1
            continue
        if utils.is_solution(original):  # a stub would replace an answer given in another cell
            original.source = f"# {MISSING}" if original.cell_type == "code" else MISSING
        cells.insert(place, original)
        place += 1
    return cells


class ExecuteAll(Execute):
    """Run the notebook as the student that it was collected from, to its end.

    A cell that hangs or ends the kernel gets an error, and the run starts again without it.
    A test that fails is tried again at the end, since its cells may have been run out of order.
    """

    _lost: dict[int, str] | None = None  # why each such cell is left out; None in other notebooks
    _running = 0

    def preprocess(self, nb: NotebookNode, resources: ResourcesDict) -> Done:
        if MARK not in nb.metadata:
            return super().preprocess(nb, resources)
        self._lost, self.interrupt_on_timeout, self.shutdown_kernel = {}, False, "immediate"
        who = {STUDENT: resources["nbgrader"]["student"], FOLDER: resources["metadata"]["path"]}
        while True:
            try:
                with utils.setenv(**who):
                    return super().preprocess(deepcopy(nb), resources)
            except (CellTimeoutError, DeadKernelError) as error:
                if self._running in self._lost:
                    raise
                slow = isinstance(error, CellTimeoutError)
                reason = f"ran for over {self.timeout} seconds" if slow else "ended the kernel"
                self._lost[self._running] = f"This cell {reason}, so it was left out."
                self.log.warning("Cell %d %s; going on without it.", self._running + 1, reason)

    def preprocess_cell(self, cell: NotebookNode, resources: ResourcesDict, index: int) -> Done:
        if self._lost is None:
            return super().preprocess_cell(cell, resources, index)
        self._run(cell, index)
        if index == len(self.nb.cells) - 1:
            for place, test in enumerate(self.nb.cells):
                if utils.is_grade(test) and utils.has_failed(test):
                    again = deepcopy(test)
                    self._run(again, place)
                    self.nb.cells[place] = test if utils.has_failed(again) else again
        return self.nb.cells[index], resources

    def _run(self, cell: NotebookNode, index: int) -> None:
        if self._lost and (why := self._lost.get(index)):
            error = nbformat.v4.new_output("error", ename="LeftOut", evalue=why, traceback=[why])
            cell.outputs = [error]
        else:
            self._running = index
            self.execute_cell(cell, index, store_history=True)

    def on_cell_executed(self, **event: NotebookNode) -> None:
        super().on_cell_executed(**event)
        if self._lost is None:
            return
        for output in event["cell"].outputs:
            if output.output_type == "stream":
                output.name = "stdout"  # a warning or a line of logging is no wrong answer
        replies = event["execute_reply"]["content"].get("payload", [])
        if any(reply["source"] == "ask_exit" for reply in replies):
            raise DeadKernelError("exit()")  # it would die a moment later, in an innocent cell

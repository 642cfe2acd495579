"""After Run All, any cell can be run again without changing what the others print."""

import ast
import os
import random
import symtable

import nbformat
import pytest
from nbclient import NotebookClient

from kernelviz import course
from kernelviz.course.cells import source, tags

LESSONS = course.lessons()
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def global_names(code):
    """The global names that a cell gives, and those that it reads, in its functions too."""
    top = symtable.symtable(code, "cell", "exec")
    private = {  # from Python 3.12 a comprehension's variables are listed with the cell's
        name.id
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.comprehension)
        for name in ast.walk(node.target)
        if isinstance(name, ast.Name)
    }
    given = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    read, tables = set(), [top]
    while tables:
        table = tables.pop()
        read |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
        tables += table.get_children()
    return given - private, read - given - private


def overwritten(codes):
    """The names that two cells give, and that a third reads."""
    given, read = zip(*map(global_names, codes), strict=True)
    return {name for name in set().union(*read) if sum(name in names for names in given) > 1}


def test_a_name_given_twice_is_noticed():
    assert overwritten(["eps = 1", "eps = 2", "def f():\n    return eps"]) == {"eps"}
    assert not overwritten(["for i in ():\n    print(i)"] * 2)


@each_lesson
def test_no_cell_overwrites_a_name_that_another_reads(path):
    nb = nbformat.read(path, as_version=4)
    assert not overwritten([source(cell) for cell in nb.cells if cell.cell_type == "code"])


def printed(cell):
    return "".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in cell.outputs)


@each_lesson
def test_cells_print_the_same_backwards_and_in_any_order(path):
    nb = nbformat.read(path, as_version=4)
    code = [(index, cell) for index, cell in enumerate(nb.cells) if cell.cell_type == "code"]
    client = NotebookClient(nb, kernel_name="python3")
    with client.setup_kernel(cwd=str(path.parent), env=os.environ | {"OMP_NUM_THREADS": "1"}):
        first = {index: printed(client.execute_cell(cell, index)) for index, cell in code}
        for index, cell in code[::-1] + random.Random(0).sample(code, len(code)):
            again = printed(client.execute_cell(cell, index))
            assert again == first[index] or {"tally", "reads-state"} & set(tags(cell)), source(cell)

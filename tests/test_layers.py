"""Imports go one way, and each library stays in the layers whose job needs it."""

import ast

import pytest

from tests import ROOT

PACKAGE = ROOT / "kernelviz"
BASE = {"inputs", "memory", "saving", "words"}
EXPLORERS = {"kv", "data", "numerics", "advice", "proofs", "counterexamples", "figures", "course"}
MAY_IMPORT = {
    "data": set(),
    "numerics": {"data"},
    "advice": {"data", "numerics"},
    "proofs": {"numerics"},
    "counterexamples": {"numerics", "proofs"},
    "exercises": {"data", "numerics"},
    "figures": {"advice", "numerics", "proofs"},
    "course": set(),
    "homework": {"exercises"},
    "explorers": EXPLORERS,
    "cli": {*EXPLORERS, "homework"},
    "datasets": {"data"},
    "spaces": {"counterexamples"},
    "__main__": {"cli"},
    **dict.fromkeys({"__init__", *BASE}, set()),
}
EXCEPTIONS = {"data/dial.py": {"numerics"}}  # the Δ dial measures the gap that it makes
LIBRARIES = {
    "matplotlib": {"figures"},
    "PIL": {"figures"},
    "ipywidgets": {"explorers"},
    "IPython": {"explorers"},
    "pandas": {"proofs", "data"},
    "nbgrader": {"homework"},
    "mpmath": {"counterexamples"},
}
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imports(source):
    """Each imported name as a list of its parts, wherever in the module it is imported."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:  # ruff bans the relative ones
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def trespasses(module, source):
    """What `module` imports and may not. "kv" is the whole package, and so every layer."""
    layer = module.split("/")[0].removesuffix(".py")
    allowed = {layer, *BASE, *MAY_IMPORT[layer], *EXCEPTIONS.get(module, ())}
    found = set()
    for top, *rest in imports(source):
        if top == "kernelviz":
            found |= {rest[0] if rest else "kv"} - allowed
        elif layer not in LIBRARIES.get(top, {layer}):
            found.add(top)
    return found


def test_imports_go_one_way():
    found = {name: trespasses(name, (PACKAGE / name).read_text("utf-8")) for name in MODULES}
    assert found and not {name: wrong for name, wrong in found.items() if wrong}


@pytest.mark.parametrize(
    ("module", "source", "wrong"),
    [
        (
            "numerics/new.py",
            "def f():\n    from kernelviz.proofs.ledger.claims import find",
            "proofs",
        ),
        ("proofs/new.py", "from kernelviz import figures", "figures"),
        ("data/new.py", "import kernelviz as kv", "kv"),
        ("figures/new.py", "import ipywidgets", "ipywidgets"),
    ],
)
def test_an_import_the_wrong_way_is_noticed(module, source, wrong):
    assert trespasses(module, source) == {wrong}

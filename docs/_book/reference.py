"""Sphinx extension: the reference, from the package's public names and their docstrings.

Docstrings are read as the plain text that `help` shows. To reStructuredText, the stars, bars and
underscores of a formula such as |f*(x)| would be markup.
"""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pkgutil import resolve_name

from docutils.nodes import Node
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import kernelviz as kv

# Names under kernelviz. One with a colon is a class that users get back and never import.
SECTIONS = {
    "Samples and their approximations": (
        "Sample numerics.approximation.nystrom:Nystrom numerics.approximation.fourier:Fourier "
        "Leverage"
    ),
    "Features for scikit-learn": "NystromFeatures FourierFeatures",
    "Kernels": "Gaussian Laplacian Matern median_distance",
    "Checking the proofs": (
        "verify check frequency expectation proofs.ledger.table:Ledger "
        "proofs.ledger.checks:Check proofs.ledger.frequency:Frequency Perturbation Sinusoid"
    ),
    "Searching for counterexamples": "search counterexamples.found:Found",
    "Checking your own proof": " ".join(
        [
            "Proof counterexamples.own.findings:Findings counterexamples.own.findings:Finding",
            "counterexamples.own.audit:Odds",
            *map("spaces.{}".format, kv.spaces.__all__),
        ]
    ),
    "Learning": (
        "fit numerics.learning.machine:Machine Logistic Hinge Huber Squared "
        "Population numerics.learning.population:Draw free_pair"
    ),
    "Data": " ".join(
        ["read data.dataset:Dataset", *map("datasets.{}".format, kv.datasets.__all__)]
    ),
    "Choosing a method, r and m": "largest_gaps measure advice:Sizes Contest",
    "Explorers": "explorers.Explorer explorers.catalogue projector",
}


def entry(name: str) -> str:
    """The autodoc directive for one name."""
    documented = resolve_name(f"kernelviz.{name}" if ":" in name else f"kernelviz:{name}")
    path = f"kernelviz.{name.replace(':', '.')}"
    if inspect.isclass(documented):
        members = "   :members:\n   :inherited-members: tuple, ValueError, BaseException\n"
        return f".. autoclass:: {path}\n{members}"
    return f".. autofunction:: {path}\n" if callable(documented) else ""


def sections() -> Iterator[str]:
    """Each section as reStructuredText. A public name that none lists goes in the last."""
    listed = {title: names.split() for title, names in SECTIONS.items()}
    placed = {"datasets", "spaces"}.union(*listed.values())
    listed["Other names"] = [name for name in kv.__all__ if name not in placed]
    for title, names in listed.items():
        yield "\n".join([title, "-" * len(title), "", *map(entry, names)])


class PublicNames(SphinxDirective):
    def run(self) -> list[Node]:
        return self.parse_text_to_nodes("\n".join(sections()), allow_section_headings=True)


def as_rst(paragraph: str) -> str:
    """Backticks mark code, a paragraph with indented lines keeps its layout, the rest is text."""
    if re.search(r"^( |>>>|- )", paragraph, re.MULTILINE):
        return ".. code-block:: text\n\n" + textwrap.indent(textwrap.dedent(paragraph), "   ")
    return re.sub(r"`[^`]+`|[*|_\\`]|:(?=:)", _protect, paragraph)


def _protect(match: re.Match[str]) -> str:
    return rf"\ `{match[0]}`\ " if len(match[0]) > 1 else "\\" + match[0]


def on_docstring(app, kind, name, documented, options, lines: list[str]) -> None:
    if any(line.startswith("Alias for field number") for line in lines):  # a NamedTuple's own
        lines.clear()
    paragraphs = "\n".join(lines).strip("\n").split("\n\n")
    lines[:] = [*"\n\n".join(map(as_rst, paragraphs)).splitlines(), ""]


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("public-names", PublicNames)
    app.connect("autodoc-process-docstring", on_docstring)
    return {"parallel_read_safe": True}

"""Sphinx extension: typeset the formulas as the book is built.

MathJax alone would double what a page may weigh, and search would quote the raw TeX.
"""

import json
import re
import subprocess
from html import unescape
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

HERE = Path(__file__).parent
MATHJAX = HERE.parents[1] / "build/node_modules/mathjax"
FONTS = MATHJAX / "es5/output/chtml/fonts/woff-v2"
FORMULA = re.compile(r'<(span|div) class="[^"]*\bmath notranslate[^>]*>(.*?)</\1>', re.DOTALL)


def on_page(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    context["has_maths_elements"] = False  # or Sphinx would load MathJax
    parts = [part for part in ("body", "toc") if part in context]
    found = [match for part in parts for match in FORMULA.finditer(context[part])]
    if not found:
        return
    formulas = [(unescape(match[2]), match[1] == "div") for match in found]
    command = ["node", HERE / "typeset.js", MATHJAX, context["pathto"]("_static", 1)]
    done = subprocess.run(
        command, input=json.dumps(formulas), capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise ExtensionError(f"{page}: {done.stderr}")
    result = json.loads(done.stdout)
    html = iter(result["html"])
    for part in parts:
        context[part] = FORMULA.sub(
            lambda match: f'<{match[1]} class="math">{next(html)}</{match[1]}>', context[part]
        )
    context["metatags"] += f'<style class="formulas">{result["css"]}</style>'


def on_config(app: Sphinx, config) -> None:
    config.mathjax_inline = config.mathjax_display = ["", ""]
    config.html_static_path.append(str(FONTS))


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", on_config)
    app.connect("html-page-context", on_page, priority=400)
    return {"parallel_read_safe": True}

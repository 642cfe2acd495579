"""The static book. `make site` gives Sphinx the repository's root as its source, so that
relative links between lessons and manual pages work the same here as in the repository.
"""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_book"))

project = html_title = "kernelviz"
author = "the kernelviz contributors"
copyright = f"{author}, MIT licence"
release = installed_version("kernelviz")

extensions = ["myst_nb", "sphinx.ext.autodoc", "formulas", "lesson_pages", "reference"]
root_doc = "docs/index"
include_patterns = ["docs/*.md", "notebooks/*.ipynb"]
exclude_patterns = [".*", "build"]

nb_execution_mode = "off"  # the committed notebooks hold their outputs
nb_merge_streams = True
myst_enable_extensions = ["amsmath", "dollarmath", "html_image"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
myst_update_mathjax = False

autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "furo"
html_theme_options = {"top_of_page_buttons": []}
html_copy_source = False
html_search_scorer = str(Path(__file__).parent / "_book/score.js")
html_static_path = ["_book/static"]
html_extra_path = ["_book/index.html"]
html_css_files = ["book.css"]

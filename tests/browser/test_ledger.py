"""A ledger in real JupyterLab: folded at first, and opened by a pointer or a key."""

from playwright.sync_api import expect

SLIP = """import kernelviz as kv
sample = kv.Sample([0] * 6 + [100] * 2, kv.Gaussian(sigma=1.0))
kv.verify(sample.nystrom(landmarks=[0, 1, 2, 3, 6], r=1)).only("lemma3")"""
OWN = r"""from kernelviz.proofs.ledger.table import Ledger
check = kv.check("chain.floor", sample.nystrom(3, 1))
Ledger([check._replace(formula=r"\|E\|_2 \le 1", statement="from $5 to $6 <img src=x>")])"""


def test_it_shows_its_totals_and_failures_and_unfolds(lab):
    lab.create(SLIP, OWN)
    output = lab.run(0)
    line, table = output.locator("summary"), output.locator("table")
    expect(line).to_contain_text("1 fails as printed")
    expect(line.get_by_text("lemma3.delta.printed")).to_be_visible()
    for _ in range(2):
        expect(table).to_be_hidden()
        line.click()
        expect(table.get_by_text("lemma3.gamma")).to_be_visible()
        line.press("Space")
    expect(table).to_be_hidden()


def test_a_latex_formula_is_typeset_and_a_statement_stays_text(lab):
    lab.create(SLIP, OWN)
    lab.run(0)
    output = lab.run(1)
    output.locator("summary").click()
    expect(output.locator("mjx-container")).to_have_count(1, timeout=30_000)
    expect(output).to_contain_text("from $5 to $6 <img src=x>")

"""`kernelviz check`, and the one line that makes a proof a test."""

import json
import runpy
import sys

import pytest

from kernelviz.cli import main

PROOF = """
import kernelviz as kv
from numpy.linalg import norm
print("noise")
proof = kv.Proof("Norms", x=kv.spaces.Vector(3))

@proof.given
def possible(x):
    return norm(x) > {least}

@proof.step
def between(x):
    return norm(x, 1), {constant} * norm(x)

@proof.step(probability={probability})
def often(x):
    return x[0], 0

test_norms = proof.as_test(trials=400)
if __name__ == "__main__":
    raise SystemExit(9)
"""
GOOD = {"least": 0, "constant": "3**0.5", "probability": 0.5}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])

    def write(text=PROOF, **changed):
        (path := tmp_path / "norms.py").write_text(text.format(**GOOD | changed))
        return str(path)

    return write


@pytest.mark.parametrize(
    ("changed", "code", "step", "shown"),
    [
        ({}, 0, None, "no proof"),
        ({"constant": 1.7}, 1, "between", "x = np.array("),
        ({"probability": 0.7}, 1, "often", "fails: the claim is at least 0.7"),
        ({"least": 1e9}, 2, None, "never met"),
    ],
)
def test_the_command_and_the_test_agree(file, capsys, changed, code, step, shown):
    path = file(**changed)
    assert main(["check", path, "--trials", "400"]) == code
    assert shown in capsys.readouterr().out
    assert main(["check", path, "--trials", "400", "--json"]) == code
    found = json.loads(capsys.readouterr().out)
    assert found["violated"] == (code == 1) and found["proofs"][0]["step"] == step
    test = runpy.run_path(path)["test_norms"]
    if code:
        with pytest.raises(AssertionError) as failure:
            test()
        assert shown in str(failure.value)
    else:
        test()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "names no proof"),
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("import kernelviz as kv\nproofs = [kv.Proof('Empty')]", "Empty has no steps"),
    ],
)
def test_a_bad_file_gets_one_line(file, capsys, text, message):
    assert main(["check", file(text)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_missing_file(tmp_path, capsys):
    assert main(["check", str(tmp_path / "none.py")]) == 2
    assert "No such file" in capsys.readouterr().err

"""Files as people save them give the clean file's numbers, or a message that names the cause."""

import gzip
import io
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import dump_svmlight_file

import kernelviz as kv
from kernelviz.data import files

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "a,b,kind\n1.5,-2.25,red\n0.1,1400.5,white\n3.0,4.75,red\n"
X = [[1.5, -2.25], [0.1, 1400.5], [3.0, 4.75]]
Y = ["red", "white", "red"]
FRAME = pd.DataFrame(X, columns=["a", "b"]).assign(kind=Y)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ARFF = (
    "% a comment\n@RELATION t\n@attribute a numeric\n@attribute b real\n"
    "@attribute kind {red,white}\n\n@DATA\n" + CLEAN.partition("\n")[2]
)


def read(content, *args, name="t.csv", **options):
    return kv.read(
        (name, content.encode() if isinstance(content, str) else content), *args, **options
    )


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


SAME = {
    "clean": (CLEAN, "commas"),
    "tabs": (CLEAN.replace(",", "\t"), "tabs"),
    "bars": (CLEAN.replace(",", "|"), "bars"),
    "aligned": (FRAME.to_string(index=False), "spaces"),
    "semicolons": (CLEAN.replace(",", ";"), "semicolons"),
    "decimal commas": (EUROPEAN, "Commas are decimal"),
    "quoted decimal commas": (FRAME.to_csv(index=False, decimal=","), "Commas are decimal"),
    "thousands points": (EUROPEAN.replace("1400", "1.400"), "Commas are decimal"),
    "thousands spaces": (EUROPEAN.replace("1400", "1\xa0400"), "Commas are decimal"),
    "thousands commas": (CLEAN.replace("1400.5", '"1,400.5"'), "commas"),
    "typeset minus": (CLEAN.replace("-", "−"), "commas"),
    "BOM and CRLF": ("\ufeff" + CLEAN.replace("\n", "\r\n"), "line 1"),
    "CR": (CLEAN.replace("\n", "\r"), "line 1"),
    "title": ("Harvest 2024\n\n" + CLEAN, "'Harvest 2024'"),
    "padded title": ("Harvest,,\n,,\n" + CLEAN, "names in line 3"),
    "export details": ("Exported,2024\nRows,3\n\n" + CLEAN, "'Rows,3'"),
    "comment": ("# one, two, three\n" + CLEAN, "'# one, two, three'"),
    "sep line": ("sep=;\n" + EUROPEAN, "'sep=;'"),
    "empty rows": (CLEAN.replace("red\n", "red\n,,\n  \n\n", 1), "3 empty rows, at line 3, 4, 5"),
    "spaces": (CLEAN.replace(",", " , "), "commas"),
    "capitals": (CLEAN.replace("kind", "KIND"), "commas"),
    "trailing separator": (CLEAN.replace("\n", ",\n"), "no name and no values"),
    "index": (FRAME.set_axis([7, 2, 4]).to_csv(), "row index"),
    "index twice": (FRAME.reset_index(names="Unnamed: 0").to_csv(), "column 1, a row index"),
    "R": (
        '"a" "b" "kind"\n"1" 1.5 -2.25 "red"\n"2" .1 1400.5 "white"\n"3" 3 4.75 "red"\n',
        "index",
    ),
    "gzip": (gzip.compress(CLEAN.encode()), "commas"),
    "ARFF": (ARFF, "ARFF"),
    "records": (
        saved(
            np.array(
                [(*x, y) for x, y in zip(X, Y, strict=True)],
                [("a", "f8"), ("b", "f8"), ("kind", "U5")],
            )
        ),
        "NumPy",
    ),
}


@pytest.mark.parametrize("content, note", SAME.values(), ids=SAME)
def test_the_same_table_saved_another_way(content, note):
    data = read(content, "kind")
    assert (data.X.tolist(), data.y.tolist(), data.columns) == (X, Y, ("a", "b"))
    assert note in " ".join(data.notes)


REFUSED = {
    "empty cell": (CLEAN.replace("0.1", ""), r"row 2 \(line 3 of the file\), column 'a' has no"),
    "after a title": ("T\n\n" + CLEAN.replace("4.75", "NaN"), r"row 3 \(line 6 .*'b' holds 'NaN'"),
    "infinity": (CLEAN.replace("0.1", "inf"), "row 2.*'a' holds 'inf'"),
    "word": (CLEAN.replace("0.1", "about 1"), "row 2.*'a' holds 'about 1'"),
    "percent": ("a,b\n1,5%\n2,6%\n", "row 1.*'b' holds '5%'"),
    "too large": (CLEAN.replace("0.1", "1e200"), "row 2.*at most 1e"),
    "first row, no header": ("1,?\n3,4\n5,6\n", "row 1.*column '1'"),
    "first row like pandas' names": ("NaN,0,1\n0.5,1.5,2.5\n3.5,4.5,5.5\n", "row 1.*'NaN'"),
    "first row all missing": ("a,b\nNA,NA\n3,4\n5,6\n", "row 1.*column 'a'"),
    "lone column": ('a\n1\n""\n3\n', "row 2.*no value"),
    "units": (CLEAN.replace("kind\n", "kind\ncm,kg,\n"), "line 2.*'cm'.*units"),
    "short row": ("a,b\n1,2\n3\n5,6\n7,8\n", "line 3.*1 cell,"),
    "long row": ("a,b\n1,2\n3,4,5\n5,6\n7,8\n", "line 3.*3 cells"),
    "late long row": ("T\n\na,b\n" + "1,2\n" * 300 + "1,2,3\n", "line 304 has 3 cells"),
    "too few names": ("a,b\n1,2,3\n4,5,6\n", "2 names.*3 values"),
    "bare decimal commas": ("a,b\n1,5,2,5\n3,5,4,5\n", "line 1.*2 cells.*4 columns"),
    "open quote": ("a,b\n" + "1,2\n" * 300 + '"1,2\n3,4\n', "line 302 is never closed"),
    "thousands or decimals": ("a;b\n1,234;2\n5,678;3\n", "'1,234' may mark.*--decimal"),
    "both marks": ("a;b\n1,5;2.5\n2,5;3.5\n", "decimal point but.*decimal comma"),
    "one number or two": ("a\n1,5\n2,5\n", "one number or two.*--decimal"),
    "names or data": ("400,410,420\n" + "0.5,0.6,0.7\n" * 6, "names or data.*--header"),
    "empty": ("\n", "empty"),
    "header only": ("a,b\n", "no column holds numbers"),
    "UTF-16": (CLEAN.encode("utf-16"), "not utf-8.*--encoding"),
    "cut gzip": (gzip.compress(CLEAN.encode())[:-9], "cut short"),
    "NaN in .npy": (saved([[1, 2], [3, np.nan]]), "row 2, column '1' has no value"),
    "cube": (saved(np.ones((2, 2, 2))), r"shape is \(2, 2, 2\)"),
    "complex": (saved([1j]), "real number"),
    "ARFF gap": (ARFF.replace("0.1", "?"), "row 2, column 'a' has no value"),
    "ARFF surplus": (ARFF + "1,2,red,9\n", "row 4 has 4 values for 3"),
    "ARFF sparse": (ARFF + "{0 1}\n", "sparse"),
    "LIBSVM order": ("1 2:1 1:3\n", "rising order"),
    "LIBSVM too wide": ("1 1:1 2000000000:3\n", "limit"),
}


@pytest.mark.parametrize("content, message", REFUSED.values(), ids=REFUSED)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(kv.InputError, match=f"^t.csv: .*{message}"):
        read(content)


def test_options_settle_what_is_ambiguous():
    table = "a;b\n1,234;2\n5,678;3\n"
    assert read(table, decimal=",").X[:, 0].tolist() == [1.234, 5.678]
    assert read(table, decimal=".").X[:, 0].tolist() == [1234, 5678]
    assert read("a\n1,5\n2,5\n", decimal=",").X.tolist() == [[1.5], [2.5]]
    assert read("a\n1,5\n2,5\n", decimal=".").X.tolist() == [[1, 5], [2, 5]]
    spectra = "400,410,420\n" + "0.5,0.6,0.7\n" * 6
    assert [len(read(spectra, header=header).X) for header in (True, False)] == [6, 7]
    assert read(CLEAN.encode("utf-16"), encoding="utf-16").X.tolist() == X
    assert read(CLEAN.replace("0.1", ""), ignore=["A"]).columns == ("b",)


@pytest.mark.parametrize("rows", [[[0, 1], [2, 3]], [[0], [0], [1]], [[0, 0], [0.5, 1.5]], [[7]]])
def test_with_no_header_the_first_row_is_data(rows):
    assert read("\n".join(",".join(map(str, row)) for row in rows)).X.tolist() == rows


def test_a_label_is_never_guessed():
    data = read("x,y,name,ok\n1,0,p,True\n2,1,q,False\n")
    assert (data.columns, data.y, data.unused) == (("x", "y"), None, ("name", "ok"))
    assert "Left out, as text: 'name' (such as 'p'), 'ok'" in repr(data)


def test_choosing_the_label():
    assert [read(CLEAN, key).label for key in (0, "1", -1, " Kind")] == ["a", "b", "kind", "kind"]
    assert read("x,y\n1,1\n2,2\n3,3+\n", "y").y.tolist() == ["1", "2", "3+"]
    for content, label, message in [
        (CLEAN, "colour", "no column 'colour'.*'a', 'b', 'kind'"),
        (CLEAN.replace("white", "?"), "kind", "row 2.*no label"),
        (CLEAN.replace("white", "Red"), "kind", "'Red' but others 'red'"),
        ("a,a,b\n1,2,3\n", "a", "2 columns are named 'a'"),
        ("a\n1\n", "a", "no column of numbers is left"),
    ]:
        with pytest.raises(kv.InputError, match=message):
            read(content, label)


def test_a_named_row_counter_is_kept_and_pointed_out():
    data = read("id,x\n" + "".join(f"{k},{k % 3}\n" for k in range(30)))
    assert data.columns == ("id", "x") and "'id' only counts the rows" in repr(data)


def test_libsvm_labels_are_used_only_on_request(tmp_path):
    stream = io.BytesIO()
    dump_svmlight_file(np.array([[0, 2.5], [1, 0]]), [1, -1], stream, zero_based=False)
    path = tmp_path / "T.TXT.GZ"
    path.write_bytes(gzip.compress(stream.getvalue()))
    assert kv.read(path).X.tolist() == [[0, 2.5], [1, 0]] and kv.read(path).y is None
    assert kv.read(path, "label").y.tolist() == [1, -1]


class Tripwire:
    def __reduce__(self):
        return pytest.fail, ("a pickle was loaded",)


@pytest.mark.parametrize("name", ["t.npy", "t.pkl", "t.csv"])
def test_nothing_is_unpickled(name):
    for content in (pickle.dumps(Tripwire()), saved(np.array([Tripwire()]))):
        with pytest.raises(kv.InputError):
            read(content, name=name)


def test_paths_and_the_size_limit(tmp_path, monkeypatch):
    with pytest.raises(kv.InputError, match="absent.csv: No such file"):
        kv.read(tmp_path / "absent.csv")
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    with pytest.raises(kv.InputError, match="limit for a file, unpacked"):
        read(gzip.compress(b"1,2\n" * 1000))


@given(
    arrays(
        float, st.tuples(st.integers(2, 6), st.integers(2, 4)), elements=st.floats(-1e100, 1e100)
    ),
    st.sampled_from([",", ";", "\t", " ", "|"]),
    st.booleans(),
    st.booleans(),
)
def test_what_pandas_and_numpy_write_is_read_back(points, separator, named, index):
    expected = pytest.approx(points, rel=1e-11, abs=1e-300)  # pandas 2 parses only 17 digits
    frame = pd.DataFrame(points).add_prefix("x") if named else pd.DataFrame(points)
    assert expected == read(frame.to_csv(sep=separator, index=index and separator != " ")).X
    stream = io.StringIO()
    np.savetxt(stream, points, delimiter=separator, header=separator.join(map(str, frame)) * named)
    assert expected == read(stream.getvalue()).X


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*'01,,;\t ."#a-\n\n\n', "2.5", "NA", "1:2", "# "]), max_size=25),
    st.sampled_from([None, True, False]),
)
def test_any_text_is_read_or_refused(pieces, header):
    try:
        data = read("".join(pieces), header=header)
    except kv.InputError as error:
        assert str(error).startswith("t.csv: ")
    else:
        assert data.X.size and np.isfinite(data.X).all()

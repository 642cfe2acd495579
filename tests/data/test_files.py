"""Files as people save them give the clean file's numbers, or a message that names the cause."""

import gzip
import io
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import dump_svmlight_file

import kernelviz as kv
from kernelviz.data import files
from tests import warnings_are_errors

pytestmark = warnings_are_errors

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


def workbook(rows, corner="Z99"):
    """The least .xlsx file that holds these rows."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    body = ""
    for i, row in enumerate(rows, 1):
        cells = "".join(cell(f"{chr(65 + k)}{i}", value) for k, value in enumerate(row))
        body += f'<row r="{i}">{cells}</row>'
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="s" Type="{}/{}" Target="{}"/></Relationships>'
    parts = {
        "_rels/.rels": link.format(kind, "officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(kind, "worksheet", "worksheets/1.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets><sheet name="Data" r:id="s"/>'
        "</sheets></workbook>",
        "xl/worksheets/1.xml": f'<worksheet><dimension ref="A1:{corner}"/>'
        f"<sheetData>{body}</sheetData></worksheet>",
    }
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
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
    "units": (CLEAN.replace("kind\n", "kind\ncm,kg,\n"), "below the names: line 2 'cm,kg,'"),
    "footer": (CLEAN + "\nSource: the harvest\n", "below the table: line 6"),
    "total": (CLEAN + "4.6,1403,Total\n", "line 5: the totals"),
    "unnamed total": (CLEAN + "4.6,1403,\n", "line 5: the totals"),
    "total and mean": (CLEAN + "4.6,,Sum\n1.533,467.7,Average\n", "line 5, 6: the totals"),
    "spaces and decimal commas": (EUROPEAN.replace(";", " "), "spaces"),
    "Windows-1252": (("Récolte à 5 €\n" + CLEAN).encode("cp1252"), "read as Windows-1252"),
    "UTF-16": (CLEAN.replace(",", "\t").encode("utf-16"), "read as UTF-16"),
    "workbook": (workbook([["Harvest"], [], list(FRAME), *FRAME.to_numpy()]), "sheet 'Data'"),
    "workbook of text": (workbook(line.split(";") for line in EUROPEAN.split()), "Commas are"),
    "ARFF quoted late": (ARFF.replace("5,white", "5,'white'"), "ARFF"),
    "ARFF comments": (ARFF.replace("red\n", "red % it's red\n  % indented\n"), "ARFF"),
    "ARFF padded": (ARFF.replace(",", " , ").replace("@", " @"), "ARFF"),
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
    "after a title": ("T\n\n" + CLEAN.replace("4.75", "NaN"), r"row 3 \(line 6 .*'b' has no"),
    "infinity": (CLEAN.replace("0.1", "inf"), "row 2.*'a' holds 'inf'"),
    "word": (CLEAN.replace("0.1", "about 1"), "row 2.*'a' holds 'about 1'"),
    "percent": ("a,b\n1,5%\n2,6%\n", "row 1.*'b' holds '5%'"),
    "too large": (CLEAN.replace("0.1", "1e200"), "row 2.*at most 1e"),
    "first row, no header": ("1,?\n3,4\n5,6\n", "row 1.*column '1'"),
    "first row like pandas' names": ("NaN,0,1\n0.5,1.5,2.5\n3.5,4.5,5.5\n", "row 1.*no value"),
    "first row all missing": ("a,b\nNA,NA\n3,4\n5,6\n", "row 1.*column 'a'"),
    "lone column": ('a\n1\n""\n3\n', "row 2.*no value"),
    "short row": ("a,b\n1,2\n3\n5,6\n7,8\n", "line 3.*1 cell,"),
    "long row": ("a,b\n1,2\n3,4,5\n5,6\n7,8\n", "line 3.*3 cells"),
    "late long row": ("T\n\na,b\n" + "1,2\n" * 300 + "1,2,3\n", "line 304 has 3 cells"),
    "too few names": ("a,b\n1,2,3\n4,5,6\n", "2 names.*3 values"),
    "bare decimal commas": ("a,b\n1,5,2,5\n3,5,4,5\n", "line 1.*2 cells.*4 columns"),
    "open quote": ("a,b\n" + "1,2\n" * 300 + '"1,2\n3,4\n', "line 302 is never closed"),
    "thousands or decimals": ("a;b\n1,234;2\n5,678;3\n", "'1,234' may mark.*decimal="),
    "both marks": ("a;b\n1,5;2.5\n2,5;3.5\n", "decimal point but.*decimal comma"),
    "one number or two": ("a\n1,5\n2,5\n", "one number or two.*decimal="),
    "names or data": ("400,410,420\n" + "0.5,0.6,0.7\n" * 6, "names or data.*header="),
    "empty": ("\n", "empty"),
    "header only": ("a,b\n", "no column holds numbers"),
    "UTF-16 with no mark": (CLEAN.encode("utf-16-le"), "not UTF-8.*encoding="),
    "years above whole numbers": (
        "land,2019,2020\na,1500,2600\nb,2900,1100\nc,2010,1800\n",
        "names or data",
    ),
    "wavelengths above counts": (
        "400,405,410,415\n100,900,300,20\n800,7,410,600\n350,420,950,380\n",
        "names or data",
    ),
    "late thousands": ("a\tb\n" + "559\t7\n" * 300 + "1.940\t3\n", "'1.940' may mark"),
    "damaged workbook": (b"PK\x03\x04 and no more", "workbook is damaged"),
    "ARFF string": (ARFF.replace("{red,white}", "string"), "String attributes"),
    "ARFF undeclared": (ARFF + "1,2,'sky blue'\n", "sky blue value not in"),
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
        (CLEAN.replace("white", "?"), "kind", "row 2.*'kind' has no value"),
        (CLEAN.replace("white", "Red"), "kind", "'Red' but others 'red'"),
        ("a,a,b\n1,2,3\n", "a", "2 columns are named 'a'"),
        ("a\n1\n", "a", "no column of numbers is left"),
    ]:
        with pytest.raises(kv.InputError, match=message):
            read(content, label)


def test_a_named_row_counter_is_kept_and_pointed_out():
    data = read("day,x\n" + "".join(f"{k},{k % 3}\n" for k in range(30)))
    assert data.columns == ("day", "x") and "'day' only counts the rows" in repr(data)


def test_libsvm_labels_are_used_only_on_request(tmp_path):
    stream = io.BytesIO()
    dump_svmlight_file(np.array([[0, 2.5], [1, 0]]), [1, -1], stream, zero_based=False)
    path = tmp_path / "T.TXT.GZ"
    path.write_bytes(gzip.compress(stream.getvalue()))
    assert kv.read(path).X.tolist() == [[0, 2.5], [1, 0]] and kv.read(path).y is None
    assert kv.read(path, "label").y.tolist() == [1, -1]


INPUTS = Path(__file__).parent / "inputs"


@pytest.mark.parametrize(
    "name, options, shape, first",
    [
        ("sep_week.csv", {}, (30, 2), [972, 933]),
        ("sep_student.csv", {}, (30, 1), [90]),
        ("sep_address.csv", {}, (30, 2), [1, 1]),
        ("sep_dates.csv", {}, (30, 2), [21, 57]),
        ("comma_space.csv", {"label": "team"}, (4, 2), [31, 40]),
        ("head_spectra.csv", {"header": True}, (30, 3), [0.4129, 0.8181]),
        ("head_nm.csv", {"header": True}, (30, 3), [0.6341, 0.4966]),
        ("head_years.csv", {"header": True}, (30, 2), [0.13, 0.73]),
        ("R_matrix.csv", {}, (30, 30), [1, 0.716531310573789]),
        ("thousands.csv", {"decimal": ","}, (30, 2), [559, 74, 30174]),
        ("total.csv", {"label": "kind"}, (24, 4), [6.1, -0.132]),
        ("gaps_and_ids.csv", {}, (18, 2), [52.9, 19.1]),
        ("resaved.csv", {}, (4, 2), [1.5, 2, 2.5, 7]),
        ("padded.arff", {"label": "class"}, (4, 2), [12, 100, 40]),
        ("case_classes.arff", {"label": "class"}, (4, 2), [1.2, 1]),
    ],
)
def test_files_as_people_saved_them(name, options, shape, first):
    data = kv.read(INPUTS / name, **options)
    assert data.X.shape == shape and data.X.ravel()[: len(first)].tolist() == first
    assert data.y is None or len(set(data.y)) == 2
    for option in options.keys() - {"label"}:
        with pytest.raises(kv.InputError, match=f"`{option}="):
            kv.read(INPUTS / name)


def test_each_thing_left_out_has_a_note_of_that_kind():
    data = pickle.loads(pickle.dumps(kv.read(INPUTS / "gaps_and_ids.csv", "kind").standardized()))
    assert [note for note in data.notes if note.kind == "left out"] == [
        "Left out, as identifiers: 'id'.",
        "Left out, as empty: 'comment'.",
        "Left out 2 of 20 rows, for gaps in 'depth' (2), 'length' (1): line 5, 13.",
    ]
    assert data.rows.tolist() == [k for k in range(20) if k not in (3, 11)]
    assert data.y[:4].tolist() == ["a", "a", "b", "a"]


def test_a_fifth_of_the_rows_may_be_lost_unasked():
    table = "a,b,y\n1,5,0\n2,NA,1\n3,2,0\n4,1,1\n5,4,0\n"
    assert read(table, "y").y.tolist() == [0, 0, 1, 0]
    worse = table.replace("4,1,1", "4,1,?")
    for content, missing in ((table, "refuse"), (worse, None)):
        with pytest.raises(kv.InputError, match=r"'b' \(1\).*`missing=\"drop\"`"):
            read(content, "y", missing=missing)
    assert read(worse, "y", missing="drop").X[:, 0].tolist() == [1, 3, 5]
    assert len(read(table.replace("NA", "#DIV/0!")).X) == 4
    assert read(worse, ignore=["b", "y"]).rows is None


@pytest.mark.parametrize("name", ["id", "Patient ID", "PassengerId", "id_number", "acid", "Idle"])
def test_an_identifier_is_known_by_its_name_and_its_values(name):
    assert (name in read(f"{name},x\n7,1\n3,1\n").columns) == (name in ("acid", "Idle"))
    assert name in read(f"{name},x\n7,1\n7,2\n").columns


def test_a_row_that_looks_like_a_total_by_chance_stays():
    assert len(read("a,b\n1,2\n2,3\n3,5\n").X) == 3
    assert len(read("name,a\np,1\nq,2\nTotal Energies,9\n").X) == 3


def test_one_column_is_not_split_and_sep_overrules():
    assert read("body mass\n3750\n3800\n").columns == ("body mass",)
    assert read("s0 9,05\ns1 0,03\n", sep=" ").X.tolist() == [[9.05], [0.03]]
    with pytest.raises(kv.InputError, match="sep must be one of"):
        read(CLEAN, sep="::")


def test_a_tiny_number_keeps_its_digits():
    assert read("a,b\n0.00000000000000000123,1\n2,3\n").X[0, 0] == 1.23e-18


def test_arff_names_and_classes_may_hold_anything():
    head = '@relation r\n@attribute "a b" real\n@attribute t date "yyyy-MM-dd HH:mm"\n'
    head += "@attribute c {NA, 'été, 5%'}\n@data\n"
    data = read(head + "1,'2024-01-01 10:00',NA\n2,?,\"été, 5%\"\n", "c")
    assert (data.columns, data.y.tolist()) == (("a b",), ["NA", "été, 5%"])


@pytest.mark.parametrize(
    "content",
    [
        "1 99999:1\n" * 2500,
        workbook([[1]], "ZZ1000000"),
        ("1," * 2000 + "1\n") * 20 + "\n" * 50_000 + "1",
    ],
    ids=["LIBSVM", "workbook", "table"],
)
def test_a_small_file_that_would_burst_the_memory_is_refused(content, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", str(2 * 10**9))
    with pytest.raises(kv.InputError, match="GB"):
        read(content)


@given(
    st.lists(st.text("abéßµ€ÃÂ©°²", min_size=1, max_size=5), min_size=2, max_size=2),
    st.lists(st.tuples(st.integers(0, 1800), st.integers(1, 99)), min_size=2, max_size=3),
    st.sampled_from(["Week {}", "{} Jan 2024 10:00", "Smith, J{}", "a;b|c{}x", 'a "{}"']),
    st.sampled_from([",", ";", "\t", "|"]),
    st.sampled_from([".", ","]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_locale_gives_the_same_table(names, rows, text, sep, decimal, encoding):
    names = [f"x {name} {k}" for k, name in enumerate(names)]
    frame = pd.DataFrame(rows, columns=names) / [1, 100]
    expected = frame.to_numpy().tolist()
    frame.insert(0, "what", [text.format(k) for k in range(len(rows))])
    data = read(frame.to_csv(sep=sep, decimal=decimal, index=False).encode(encoding))
    assert data.X.tolist() == expected
    if encoding != "cp1252" or not set("ÃÂßé") & set("".join(names)):  # Ã© is also UTF-8
        assert list(data.columns) == names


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
    expected = points.tolist()
    how = {"decimal": "."} if separator == ";" else {}  # or else 1.125 may be 1125
    frame = pd.DataFrame(points).add_prefix("x") if named else pd.DataFrame(points)
    assert (
        expected
        == read(frame.to_csv(sep=separator, index=index and separator != " "), **how).X.tolist()
    )
    stream = io.StringIO()
    np.savetxt(stream, points, delimiter=separator, header=separator.join(map(str, frame)) * named)
    assert expected == read(stream.getvalue()).X.tolist()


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

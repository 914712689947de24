import bz2
import gzip
import io
import pickle
import zipfile

import pandas as pd
import pytest

from whywhere.errors import InputError, LimitError
from whywhere.tables.limits import Limits
from whywhere.tables.reading import ImportOptions, import_table, read_table

CLEAN = "name,age,rate\nZoë,31,1.5\nBob,42,-0.25\nCy,53,12.75\nDi,64,3.5\nEd,75,4.5\n"
EXPECTED = pd.DataFrame(
    {
        "name": ["Zoë", "Bob", "Cy", "Di", "Ed"],
        "age": [31, 42, 53, 64, 75],
        "rate": [1.5, -0.25, 12.75, 3.5, 4.5],
    }
)
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
BODY = "".join(ROWS)


def read(content, **options):
    return read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


SPELLINGS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n,\n"),
    "spaces": CLEAN.replace(",", " ,  "),
    "spaces and quotes": '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "rows end in a separator": HEADER + BODY.replace("\n", ",\n"),
    "header ends in a separator": HEADER.replace("\n", ",\n") + BODY,
    "padded with nul": CLEAN.replace("Zoë", "Zoë\0"),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "zip": zipped(table=CLEAN),
}
DECORATED = {
    "title": "Loans\n" + CLEAN,
    "padded title": "Loans,,\n,,\n" + CLEAN,
    "title with commas": "Loans, by age, final\n\n" + CLEAN,
    "metadata": "Source,bank\nYear,2024\n" + CLEAN,
    "units": HEADER + ",years,\n" + BODY,
    "comment": HEADER + "# checked\n" + BODY,
    "total": CLEAN + "Total,265,22\n",
    "footer": CLEAN + "\n(5 rows affected)\n",
    "padded footer": CLEAN + ",,\nSource: the bank,,\n",
    "repeated header": HEADER + ROWS[0] + ROWS[1] + ROWS[2] + ROWS[3] + HEADER + ROWS[4],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("as_if_large", [False, True])
def test_other_spellings_read_as_the_clean_file(spelling, as_if_large, monkeypatch):
    if as_if_large:
        monkeypatch.setattr("whywhere.tables.containers._CHUNK_BYTES", 16)
    pd.testing.assert_frame_equal(read(SPELLINGS[spelling]), EXPECTED)


@pytest.mark.parametrize("decoration", DECORATED)
def test_text_around_the_table_is_left_out_with_a_note(decoration):
    with pytest.warns(UserWarning, match="left out"):
        pd.testing.assert_frame_equal(read(DECORATED[decoration]), EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        (HEADER, "header but no rows"),
        (HEADER + BODY * 60 + "Flo,1,2,3\n", "3 columns, but line 302 has 4"),
        (HEADER + "Flo,1,2,3\n" + BODY, "line 2 has 4"),
        (CLEAN + "Flo,1\n" + BODY, "line 7 has 2"),
        ("a,b\n1,5,2\n2,5,3\n3,5,4\n", "line 2 has 3"),
        ('a,b\n1,x\n2,"y\n3,z\n4,w\n', "quote .* line 3"),
        ('a,b\n1,"x\n2,y\n3,"z\n4,w\n', "quote .* line 2"),
        (BODY, "Row 1 looks like data.*header_row"),
        (HEADER + ",years,percent\n" + BODY, "Rows 1 and 2.*header_row"),
        (pickle.dumps([1]), "pickle"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (bytes(range(256)), "not text"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        ("This is only a short letter.\nIt holds no table.\n", "not a table"),
        (zipped(a=CLEAN, b=CLEAN), "archive of 2 files"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged"),
        (b"PK\x03\x04broken", "damaged"),
        (b"PAR1\x15broken", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_faulty_file_gets_a_message_that_names_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.filterwarnings("ignore:Row")
def test_header_row_settles_an_unclear_header():
    assert read(BODY, header_row=0).to_numpy().tolist() == EXPECTED.to_numpy().tolist()
    assert read(HEADER + ",years,percent\n" + BODY, header_row=1).equals(EXPECTED)
    assert read("a,b,c\n" + CLEAN, header_row=2).equals(EXPECTED)


def test_names_stay_as_written_and_repeats_are_numbered():
    table = read(',rate.1,0,"a=b, c",<b>x</b>,rate,rate\n0,1,2,3,4,5,6\n')
    assert list(table) == ["Unnamed: 0", "rate.1", "0", "a=b, c", "<b>x</b>", "rate", "rate.2"]


def test_quoted_cells_keep_their_separators_quotes_and_line_breaks():
    table = read('a, b\n1, "x, ""y""\nz"\n2, 5" disk\n')
    assert table["b"].tolist() == ['x, "y"\nz', '5" disk']


def test_a_large_file_is_never_cut_inside_a_quoted_cell():
    note = 'a, "b"\n' * 100 + "c"
    table = pd.DataFrame({"n": range(4000), "note": note})
    assert read(table.to_csv(index=False)).equals(table)


def test_row_names_from_r_get_a_column():
    table = read("x\ty\nr1\t1\t2\nr2\t3\t4\nr3\t5\t6\n")
    assert table.iloc[0].to_dict() == {"Unnamed: 0": "r1", "x": 1, "y": 2}


def test_a_file_name_is_neither_a_pattern_nor_an_address(tmp_path):
    (tmp_path / "a1.csv").write_text("x,y\n1,2\n")
    (tmp_path / "a[1].csv").write_text(CLEAN, encoding="utf-8")
    assert read_table(tmp_path / "a[1].csv").equals(EXPECTED)
    for name in (f"{tmp_path}/*.csv", f"file://{tmp_path}/a1.csv"):
        with pytest.raises(InputError, match="Cannot open"):
            read_table(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_preview_reads_only_the_start_and_its_options_repeat_it(tmp_path, encoding):
    path = tmp_path / "upload"
    rows = f'1;01/02/2024;"é\n{"é" * 300}"\n' * 16_000
    path.write_text("Loans\nn;day;note\n" + rows + "broken;row\n", encoding=encoding)
    preview = import_table(path, ImportOptions(), name="a.csv", limits=Limits(), max_rows=50)
    assert preview.table.shape == (50, 3)
    assert preview.options == ImportOptions(separator=";", header_row=2)
    assert "date_order" in preview.notes[-1]
    with pytest.raises(InputError, match=r"a\.csv.*line 32003"):
        import_table(path, preview.options, name="a.csv", limits=Limits())


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES", "ROWS", "COLUMNS"])
def test_each_limit_names_its_variable(monkeypatch, limit):
    monkeypatch.setenv(f"WHYWHERE_MAX_{limit}", "2")
    with pytest.raises(LimitError, match=f"WHYWHERE_MAX_{limit}"):
        read(CLEAN)


def test_a_table_at_the_limits_is_read():
    assert read(CLEAN, limits=Limits(rows=5, columns=3)).equals(EXPECTED)


def test_a_decompression_bomb_is_refused_early():
    with pytest.raises(LimitError, match="times its size"):
        read(gzip.compress(b"0" * 2**24) * 20)


@pytest.mark.parametrize(
    "option",
    [
        {"separator": ";;"},
        {"header_row": -1},
        {"header_row": 99},
        {"decimal": "x"},
        {"date_order": "ymd"},
        {"kinds": {"agee": "number"}},
    ],
)
def test_a_wrong_option_is_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        read(CLEAN, **option)

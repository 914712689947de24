import datetime
import decimal
import gzip
import io

import arff
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from whywhere.errors import InputError, LimitError
from whywhere.tables.limits import Limits
from whywhere.tables.reading import read_table

AWKWARD = "abé日😀 ,;|\"'=<>%{}\\#.1"
# A letter at each end keeps text from reading as a number, a formula or padding.
TEXT = st.text(AWKWARD + "\n\t", max_size=6).map("x{}z".format)
NAMES = st.sampled_from(["rate.1", "a=b, c", "<b>x</b>", "NA", "é;日"]) | st.text(
    AWKWARD, max_size=4
).map("n{}m".format)
COLUMNS = [
    (st.integers(-(10**14), 10**14), "int64"),
    (st.none() | st.floats(allow_nan=False, allow_infinity=False), "float64"),
    (st.none() | TEXT | st.sampled_from(["NA", "None", "F", "01234"]), "str"),
    (st.none() | st.dates(datetime.date(1950, 1, 1), datetime.date(2100, 1, 1)), "datetime64[us]"),
]
FIRST_CELLS = {"int64": 7, "float64": 0.5, "str": "word", "datetime64[us]": "2024-01-31"}


@st.composite
def tables(draw):
    rows = draw(st.integers(0, 8))
    table = {"row": pd.Series(range(rows + 1))}
    for name in draw(st.lists(NAMES, min_size=1, max_size=4, unique=True)):
        cells, dtype = draw(st.sampled_from(COLUMNS))
        values = [FIRST_CELLS[dtype], *draw(st.lists(cells, min_size=rows, max_size=rows))]
        table[name] = pd.Series(values, dtype=dtype)
    return pd.DataFrame(table)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def rows_of(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def to_arff(table):
    declared = {"i": "integer", "f": "real", "O": "string", "M": "date 'yyyy-MM-dd'"}
    lines = ["% A comment", "@RELATION 'a test'"]
    lines += [f"@attribute {arff.encode_string(n)} {declared[table[n].dtype.kind]}" for n in table]
    cells = [["?" if c is None else arff.encode_string(str(c)) for c in r] for r in rows_of(table)]
    return "\n".join([*lines, "@data", *map(",".join, cells)]).encode()


WRITERS = {
    "csv": lambda table: table.to_csv(index=False).encode(),
    "german csv": lambda table: table.to_csv(index=False, sep=";", decimal=",").encode("utf-8-sig"),
    "tsv": lambda table: table.to_csv(index=False, sep="\t").encode("utf-16"),
    "gzip": lambda table: gzip.compress(table.to_csv(index=False).encode()),
    "parquet": lambda table: table.to_parquet(),
    "xlsx": lambda table: workbook(data=[list(table), *rows_of(table)]),
    "arff": to_arff,
}


def read(content, **options):
    return read_table(io.BytesIO(content), **options)


@pytest.mark.parametrize("writer", WRITERS)
@settings(max_examples=25, deadline=None, derandomize=True)
@given(table=tables())
def test_an_awkward_table_reads_back_equal(writer, table):
    if writer == "xlsx":  # openpyxl writes 16 digits, so the largest floats would overflow.
        for name in table.select_dtypes("float"):
            table[name] = table[name].clip(-1e300, 1e300).map(lambda x: float(f"{x:.15g}"))
    pd.testing.assert_frame_equal(read(WRITERS[writer](table)), table, check_exact=True)


@pytest.mark.parametrize("writer", WRITERS)
def test_a_table_that_was_read_can_be_edited(writer):
    days = pd.to_datetime(["2024-01-01", "2024-01-02"])
    written = pd.DataFrame({"n": [1, 2], "x": [0.5, 1.5], "s": ["a", "b"], "day": days})
    table = read(WRITERS[writer](written))
    for name in table:
        table.loc[0, name] = table.loc[1, name]
    assert rows_of(table) == rows_of(written.iloc[[1, 1]])


def test_a_sheet_is_found_behind_a_cover_and_read_like_a_text_file():
    rows = [[], [None, "Loans"], [], [None, "zip", 2024, "ok"], [None, "01234", 1.125, True]]
    rows += [[], [None, "98765", "#N/A", False], [None, "55555", "3", True]]
    content = workbook(cover=[["Read me"]], data=rows, other=[["a", "b"], [1, 2]])
    with pytest.warns(UserWarning, match="'data' was read|header in row 4"):
        table = read(content)
    assert list(table) == ["zip", "2024", "ok"]
    assert rows_of(table) == [["01234", 1.125, True], ["98765", None, False], ["55555", 3, True]]
    assert rows_of(read(content, sheet="other")) == rows_of(read(content, sheet=3)) == [[1, 2]]
    with pytest.raises(InputError, match=r"no sheet 'date'.*'data'"):
        read(content, sheet="date")


def test_numbers_in_a_sheet_are_never_ambiguous():
    content = workbook(data=[["a", "b"], *([i + 1.125, "0,5"] for i in range(150)), [7, "1,5"]])
    assert read(content)["a"].iloc[[0, -1]].tolist() == [1.125, 7]
    assert read(content, decimal=",").iloc[0].tolist() == [1.125, 0.5]


def test_an_empty_workbook_says_so():
    with pytest.raises(InputError, match="empty"):
        read(workbook(data=[]))


def test_one_far_off_cell_does_not_exhaust_the_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZZ1000000"] = 1
    book.save(file := io.BytesIO())
    with pytest.raises(LimitError):
        read(file.getvalue(), limits=Limits(columns=20_000))


def test_a_parquet_index_is_kept_only_if_it_has_a_name():
    table = pd.DataFrame({"a": [1, 2, 3]}, index=[5, 3, 9])
    assert list(read(table.to_parquet())) == ["a"]
    assert read(table.rename_axis("id").to_parquet())["id"].tolist() == [5, 3, 9]


def test_every_parquet_type_becomes_a_usable_column():
    columns = {
        "small": (pa.array([1, None], pa.int8()), 1.0),
        "huge": (pa.array([2**64 - 1, 0], pa.uint64()), "18446744073709551615"),
        "money": (pa.array([decimal.Decimal("0.30"), None]), 0.3),
        "flag": (pa.array([True, None]), "True"),
        "day": (pa.array([datetime.date(2024, 1, 31), None]), pd.Timestamp("2024-01-31")),
        "time": (pa.array([datetime.time(8), None]), "08:00:00"),
        "nested": (pa.array([{"tags": [1, 2]}, None]), '{"tags": [1, 2]}'),
        "bytes": (pa.array([b"a\xff", None]), "a\\xff"),
        "digits": (pa.array(["1", "2"]), "1"),
        "level": (pa.array(["low", "high"]).dictionary_encode(), "low"),
    }
    pq.write_table(pa.table({n: cells for n, (cells, _) in columns.items()}), file := io.BytesIO())
    table = read(file.getvalue())
    assert table.iloc[0].to_dict() == {name: first for name, (_, first) in columns.items()}
    assert object not in list(table.dtypes)
    forced = read(file.getvalue(), kinds={"digits": "number", "small": "category"})
    assert (forced["digits"][0], forced["small"][0]) == (1, "1")
    with pytest.raises(LimitError, match="rows"):
        read(file.getvalue(), limits=Limits(rows=1))


def test_arff_follows_its_declarations():
    head = b"@relation r\n@attribute n integer\n@attribute c{0,1}\n@data\n"
    assert rows_of(read(head + b"1.5,1\n?,0\n{1 1}\n")) == [[1.5, "1"], [None, "0"], [0, "1"]]
    with pytest.raises(InputError, match="line 6"):
        read(head + b"1,1\n5%,0,0\n")


def test_a_no_break_space_makes_no_second_value(tmp_path):
    path = tmp_path / "cities.csv"
    path.write_text("city,age\nNew York,30\nNew\N{NO-BREAK SPACE}York,40\nKöln,50\n")
    assert list(read_table(path)["city"]) == ["New York", "New York", "Köln"]

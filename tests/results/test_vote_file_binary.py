"""XLSX and Parquet. Files have no extension, because the content decides."""

import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from arena.base.problems import InputError
from arena.rating import Comparison
from arena.results.vote_file import Layout, limits
from arena.tabular import limits as sizes
from tests.support.vote_files import read_votes

HEADER = ["model_a", "model_b", "winner", "judge"]
ROWS = [["é", "b", "model_a", 7], ["b", "é", "tie", None]]
VOTES = [Comparison("é", "b", 1, "7"), Comparison("b", "é", 0.5)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "votes"


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def parquet(path, rows):
    pq.write_table(
        pa.table({name: [row[i] for row in rows] for i, name in enumerate(HEADER)}), path
    )
    return path


def rewrite_sheet(path, old, new):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    assert old in members[sheet]
    members[sheet] = members[sheet].replace(old, new)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_a_workbook_as_people_keep_it(path):
    header = [None, "Model A", "Model B ", "WINNER", "Judge"]
    rows = [["Votes, March"], [], header, [None, *ROWS[0]], [" "], header, [None, *ROWS[1]]]
    assert read_votes(workbook(path, Notes=[["Read me"]], Empty=[], March=rows)) == VOTES


def test_votes_outside_the_declared_range_count(path):
    rewrite_sheet(workbook(path, Data=[HEADER, *ROWS]), b'ref="A1:D3"', b'ref="A1:C2"')
    assert read_votes(path) == VOTES


def test_one_of_several_sheets_must_be_chosen(path):
    workbook(path, March=[HEADER, ROWS[0]], April=[HEADER, ROWS[1]])
    with pytest.raises(InputError, match=r"'March', 'April'.*--sheet"):
        read_votes(path)
    with pytest.raises(InputError, match="no sheet 'May'"):
        read_votes(path, Layout(sheet="May"))
    assert read_votes(path, Layout(sheet="april")) == VOTES[1:]
    assert read_votes(workbook(path, Battles=[HEADER, ROWS[0]], Votes=[HEADER, *ROWS])) == VOTES


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["Title"], HEADER, [], ["a", "b", "modle_a"]], "sheet 'Data', row 4: unknown winner"),
        ([HEADER, [date(2027, 3, 1), "b", "tie"]], "row 2: 'model_a' must be text"),
        ([["x", "y"]], "row 1: is missing the column.*found 'x', 'y'"),
        ([HEADER], "has no votes"),
        ([], "has no votes"),
    ],
)
def test_an_unclear_workbook_is_refused_with_its_row(path, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_votes(workbook(path, Data=rows))


def test_a_row_far_beyond_any_spreadsheet_is_refused(path):
    rewrite_sheet(workbook(path, Data=[HEADER, *ROWS]), b'<row r="3"', b'<row r="4000000000"')
    with pytest.raises(InputError, match="more rows than the limit"):
        read_votes(path)


def test_a_small_zip_that_unpacks_to_a_huge_size_is_refused(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings.xml", "w") as member,
    ):
        for _ in range(201):
            member.write(bytes(1_000_000))
    with pytest.raises(InputError, match="unpacks to more than the limit of 200,000,000"):
        read_votes(path)


@pytest.mark.parametrize("judges", [[7, None], [7.0, float("nan")], ["7", ""]])
def test_parquet_ids_of_any_type(path, judges):
    rows = [[*row[:3], judge] for row, judge in zip(ROWS, judges, strict=True)]
    assert read_votes(parquet(path, rows)) == VOTES


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([*ROWS, ["a", "b", "modle_a", 1]], "votes, row 3: unknown winner 'modle_a'"),
        ([*ROWS, ["a", None, "tie", 1]], "row 3: 'model_b' is empty"),
        ([["a", "b", "tie", [1]]], "'judge' must be text"),
        ([], "has no votes"),
    ],
)
def test_unclear_parquet_is_refused_with_its_row(path, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_votes(parquet(path, rows))


@pytest.mark.parametrize(
    ("limit", "cause"), [("VOTES", "more votes"), ("UNPACKED_BYTES", "unpacks")]
)
def test_parquet_limits_are_checked_before_any_vote(path, monkeypatch, limit, cause):
    monkeypatch.setattr(limits if limit == "VOTES" else sizes, f"MAX_{limit}", 1)
    with pytest.raises(InputError, match=cause):
        read_votes(parquet(path, [["a", "b", "modle_a", 1], *ROWS]))


def test_damaged_and_old_files_are_named_as_such(path):
    for content, cause in (
        (parquet(path, ROWS).read_bytes()[:-20], "not a readable Parquet"),
        (workbook(path, Data=[HEADER, *ROWS]).read_bytes()[:-200], "not a readable XLSX"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old or password-protected"),
    ):
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            read_votes(path)

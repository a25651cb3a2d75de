"""Nobody on a list of people to invite is lost without a word."""

import io
from datetime import date
from pathlib import Path

import pytest
import xlsxwriter

from arena.base.problems import InputError
from arena.people.recruiting.invitee_list import read_invitee_list

ANN, BO = "ann@example.org", "bo@example.org"


def read(text, column=None):
    found = read_invitee_list(text if isinstance(text, bytes) else text.encode(), "list", column)
    return [person.name for person in found.people], found.column


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (f"ID,Full name,E-mail (work)\n1,Ann Reed,{ANN}\n2,Bo Tran,{BO}", "E-mail (work)"),
        (f"name,contact\nSam Lee,{ANN}\nSam Lee,{BO}", "contact"),
        (f"name,email\nSam Lee,{ANN}\nSam Lee,Sam <{BO}>", "email"),
        (f"Name,Manager,Work mail\nA,x@example.org,{ANN}\nB,x@example.org,{BO}", "Work mail"),
        (f"email\n\u202a{ANN}\u202c\nemail\nmailto:{BO}", "email"),
        (f"{ANN}; {BO}", None),
        (f"{ANN} {BO}", None),
        (f'"Lopez, Maria";{ANN}\n"Reed, Ann";{BO}', None),
        (f"Lopez, Maria,{ANN}\nBo Tran,{BO}", None),
        (f'"Lopez, Maria" <{ANN}>\n"Reed, Ann" <{BO}>', None),
        (f'"Lopez, Maria" <{ANN}>, Bo Tran <{BO}>', None),
        (f"Nom;Courriel\nAnn;{ANN}\nBo;{BO}", None),
    ],
)
def test_addresses_are_found_wherever_they_are(text, column):
    assert read(text) == ([ANN, BO], column)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("ID,Name\n1,Ann\n2,Na", ["Ann", "Na"]),
        ("ID,Name\nP-1,Sam\nP-2,Sam", ["P-1", "P-2"]),
        ("id\n1\n2", ["1", "2"]),
        ('name\n"Lopez, Maria"\n"Lopez, Diego"', ["Lopez, Maria", "Lopez, Diego"]),
        ("name;town\nLopez, Maria;York", ["Lopez, Maria"]),
        (
            f"ID,Email,Name\n1,anonymous,Cy\n2,anonymous,Di\n3,n/a,Ed\n4,{BO},Bo",
            ["Cy", "Di", "Ed", BO],
        ),
    ],
)
def test_people_without_an_address_keep_their_own_name_or_id(text, names):
    assert read(text)[0] == names


def test_a_column_that_is_named_is_used():
    assert read(f"ID,Email\n1,{ANN}", "id") == (["1"], "ID")


def test_a_workbook_is_read_from_its_one_sheet_of_people():
    people = [
        ["Name", "Email", "Joined"],
        ["Ann", ANN, date(2027, 3, 1)],
        [],
        ["Bo", BO, "", "note"],
    ]
    assert read(workbook(Notes=[["Read me"]], Panel=people)) == ([ANN, BO], "Email")
    with pytest.raises(InputError, match=r"several sheets \('March', 'April'\)"):
        read(workbook(March=people, April=people))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,city\nSam Lee,Leeds\nAnn,York\nSam Lee,Perth", "line 4: shares the name .* line 2"),
        ("name\nAnn Reed\nanonymous\nn/a", "line 3: holds no name"),
        (f"email\n{ANN}\nN/A", "line 3: holds no name"),
        ("name\nLopez, Maria\nLopez, Diego", "line 2: has more cells"),
        (f"name,email\nLopez, Maria,{ANN}\nBo Tran,{BO}", "line 2: has more cells"),
        (f'email\n"{ANN}; {BO}"', "line 2: holds several addresses"),
        (f"{ANN}; {BO}\ncy@example.org", "line 1: holds several addresses"),
        (f"{ANN}\nBo Tran", "line 2: holds no address"),
    ],
)
def test_a_list_that_would_lose_someone_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_the_command_names_the_column_and_each_skipped_row(paid, arena):
    paid()
    command = ("participants", "invite", "study", "--from", "list.csv", "--out")
    Path("list.csv").write_text(f"ID,E-mail (work)\n1,{ANN}\n2,{ANN.upper()}\n")
    printed = arena(*command, "first.csv")[1].splitlines()
    assert printed[1:] == [
        "People were read from the column 'E-mail (work)'.",
        "Skipped line 3: ANN@EXAMPLE.ORG repeats line 2.",
    ]
    Path("list.csv").write_text(f"Panel\n{BO}\n{ANN}\n")
    result = arena(*command, "second.csv", "--json")[1]
    assert [one["name"] for one in result["invitations"]] == [BO]
    assert result["skipped_rows"] == [
        {"place": "line 1", "name": "", "reason": "'Panel' was taken for a heading"},
        {"place": "line 3", "name": ANN, "reason": "already had one"},
    ]

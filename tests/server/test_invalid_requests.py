"""An invalid request is answered with the field and the fix."""

NOT_TEXT = "should be text; put it in quotes if it is meant as written."
WRONG_BODIES = [
    ("invitations", {}, "`count`: is missing; add it."),
    ("invitations", {"count": 0}, "`count`: should be at least 1."),
    ("invitations", {"count": 10**5}, "`count`: should be at most 10000."),
    ("invitations", {"count": "many"}, "`count`: should be a whole number, such as 12."),
    ("invitations", None, "The request's body is missing; add it."),
    ("pay/batches", {"format": "pdf"}, "`format`: should be `prolific` or `csv`."),
    ("accounts/remove", {"name": 1}, f"`name`: {NOT_TEXT}"),
    ("accounts/remove", {"name": "x" * 201}, "`name`: should be text of at most 200 characters."),
    (
        "reviews/x",
        {"decision": "deviation", "reason": " "},
        "`reason`: should be text of 1 or more characters.",
    ),
]


def test_each_fault_is_named_in_plain_words(paid):
    study = paid()
    operator, person = study.operator, study.person(1)
    for path, body, message in WRONG_BODIES:
        response = operator.post(f"/api/{path}", json=body)
        assert (response.status_code, response.json()["detail"]) == (422, message)
    for kind, fix in (("application/json", "is not valid JSON"), ("text/plain", "a JSON object")):
        response = operator.post("/api/invitations", content="{", headers={"Content-Type": kind})
        assert fix in response.json()["detail"]
    page = operator.get("/operator/calls?page=last").text
    assert "`page`: should be a whole number, such as 12." in page
    page = operator.get("/leaderboard?since=soon").text
    assert "`since`: should be a day of the calendar, written as YYYY-MM-DD." in page
    response = person.post("screening/x/answers", answers=["Yes", 2])
    assert response.json()["detail"] == f"`answers`, entry 2: {NOT_TEXT}"


def test_an_import_names_its_column_and_each_skipped_row(paid):
    operator = paid().operator
    operator.post("/api/invitations/from-file", content=b"name\nBo\n")
    answer = operator.post("/api/invitations/from-file", content=b"Name\nBo\nCy\nCY\n").json()
    assert (answer["column"], [one["name"] for one in answer["invitations"]]) == ("Name", ["Cy"])
    assert answer["skipped_rows"] == [
        {"place": "line 4", "name": "CY", "reason": "repeats line 3"},
        {"place": "line 2", "name": "Bo", "reason": "already had one"},
    ]

"""An invalid request is answered with the field and the fix."""

WRONG_BODIES = [
    ("invitations", {}, "`count` is missing; add it."),
    ("invitations", {"count": 0}, "`count` is too small; give 1 or more."),
    ("invitations", {"count": 10**5}, "`count` is too large; give 10000 or less."),
    ("invitations", {"count": "many"}, "`count` must be a whole number."),
    ("invitations", None, "The request's body is missing; add it."),
    ("pay/batches", {"format": "pdf"}, "`format` must be 'prolific' or 'csv'."),
    ("accounts/remove", {"name": 1}, "`name` must be text."),
    ("accounts/remove", {"name": "x" * 201}, "`name` is too long; use at most 200 characters."),
    ("reviews/x", {"decision": "deviation", "reason": " "}, "`reason` is empty; fill it in."),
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
    assert "`page` must be a whole number." in operator.get("/operator/calls?page=last").text
    assert "`since` must be a date" in operator.get("/leaderboard?since=soon").text
    response = person.post("screening/x/answers", answers=["Yes", 2])
    assert response.json()["detail"] == "Item 2 of `answers` must be text."


def test_an_import_names_its_column_and_each_skipped_row(paid):
    operator = paid().operator
    operator.post("/api/invitations/from-file", content=b"name\nBo\n")
    answer = operator.post("/api/invitations/from-file", content=b"Name\nBo\nCy\nCY\n").json()
    assert (answer["column"], [one["name"] for one in answer["invitations"]]) == ("Name", ["Cy"])
    assert answer["skipped_rows"] == [
        {"place": "line 4", "name": "CY", "reason": "repeats line 3"},
        {"place": "line 2", "name": "Bo", "reason": "already had one"},
    ]

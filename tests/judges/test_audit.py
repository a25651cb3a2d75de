import json
import random

import openpyxl
import pytest

from arena.judges.auditing.audit import audit
from arena.judges.auditing.figures import measure
from arena.judges.auditing.verdicts import JudgedPair, Labels, read_verdicts, score_of
from arena.judges.probes.design import DIMENSIONS, design
from arena.judges.probes.sentences import CLAIMS

HEADER = "pair,truth,verdict_ab,verdict_ba"
ROWS = """1,model_a,first,second
2,model_a,first,first
3,model_b,first,first
4,model_b,tie,first
5,tie,tie,both_bad
6,both_good,both_bad,second
7,model_a,first,
8,tie,abstain,abstain
9,unlabelled,first,second
"""


def test_it_reproduces_a_published_judge(arena, reference_data):
    folder = reference_data / "judge-verdicts"
    wanted = json.loads((folder / "gemini-2.5-flash.reference.json").read_text())
    status, found, _ = arena("judge", "audit", str(folder / "gemini-2.5-flash.csv"), "--json")
    assert status == 0
    assert {key: round(found[key], 4) for key in wanted} == wanted
    assert found["checks"]["tie_accuracy"] == "fails"


def test_figures_worked_out_on_paper(arena, tmp_path):
    (tmp_path / "v.csv").write_text(f"{HEADER}\n{ROWS}")
    _, found, _ = arena("judge", "audit", "v.csv", "--json")
    # Truths are A, B and tie four times each; verdicts are A 5, B 3 and tie 4 times.
    wanted = {
        **{"pairs": 6, "unanswered": 2, "abstained": 1, "unlabelled": 1},
        **{"accuracy": 8 / 12, "tie_accuracy": 3 / 4, "non_tie_accuracy": 5 / 8},
        **{"accuracy_when_first": 1, "accuracy_when_second": 1 / 4, "consistency": 2 / 6},
        **{"first_rate": 6 / 8, "tie_rate": 4 / 12, "kappa": 0.5, "both_good_accuracy": 0},
    }
    assert {key: found[key] for key in wanted} == pytest.approx(wanted)
    assert found["both_bad_accuracy"] is None and found["checks"]["longer_bias"] == "untested"


def test_two_verdicts_that_always_agree_count_as_one():
    right, wrong = ("first", "second"), ("second", "first")
    pairs = [JudgedPair(Labels(str(n), "model_a"), *(right, wrong)[n % 2]) for n in range(100)]
    found = measure(pairs).estimates["accuracy"]
    # Wilson's interval for 50 of 100. For 100 of 200 it would start at 0.431.
    assert (found.low, found.high) == pytest.approx((0.4038, 0.5962), abs=1e-4)


@pytest.mark.slow
def test_intervals_hold_the_truth():
    chance, held = random.Random(1), []
    for _ in range(300):
        pairs = []
        for number in range(40):
            truth, skill = chance.choice(["model_a", "model_b"]), chance.choice([0.5, 1])
            ab, ba = (chance.random() < skill for _ in "ab")
            is_a = truth == "model_a"
            verdicts = ("first" if ab == is_a else "second", "second" if ba == is_a else "first")
            pairs.append(JudgedPair(Labels(str(number), truth), *verdicts))
        found = measure(pairs).estimates
        truths = {"accuracy": 0.75, "kappa": 0.5, "consistency": 0.75}
        held.append([found[n].low <= value <= found[n].high for n, value in truths.items()])
    for figure in zip(*held, strict=True):
        assert 0.92 < sum(figure) / len(figure) < 0.99


def honest(truth, first, second):
    return {first["side"]: "first", second["side"]: "second"}.get(truth, truth)


def always_first(truth, first, second):
    return "first"


def never_ties(truth, first, second):
    return honest("model_a" if score_of(truth) == 0.5 else truth, first, second)


def reads_only_the_words(truth, first, second):
    openings = tuple(claim[:12] for claim in CLAIMS.values())
    claims = [clip["text"].startswith(openings) for clip in (first, second)]
    return "first" if claims[0] else "second" if claims[1] else "tie"


def likes_length(truth, first, second):
    if abs(first["seconds"] - second["seconds"]) < 3:
        return honest(truth, first, second)
    return "first" if first["seconds"] > second["seconds"] else "second"


def calls_every_tie_good(truth, first, second):
    return honest("both_good" if truth == "both_bad" else truth, first, second)


def planted(judge, only=None):
    chance, pairs = random.Random(0), []
    for probe in design(DIMENSIONS, 200, ["v"], 0):
        a, b = (
            {"side": side, "text": take.text, "seconds": chance.uniform(2, 10)}
            for side, take in (("model_a", probe.a), ("model_b", probe.b))
        )
        decide, truth = (
            judge if only in (None, probe.labels.dimension) else honest,
            probe.labels.truth,
        )
        verdicts = decide(truth, a, b), decide(truth, b, a)
        pairs.append(JudgedPair(probe.labels, *verdicts, a["seconds"], b["seconds"]))
    return audit(pairs)


@pytest.mark.parametrize(
    ("judge", "figure", "value", "fault", "sound"),
    [
        (always_first, "first_rate", 1, "hears first", "words_bias"),
        (never_ties, "tie_accuracy", 0, "winner where there is none", "first_rate"),
        (reads_only_the_words, "words_bias", 1, "follows the words", "consistency"),
        (reads_only_the_words, "transcript_gap", 0.25, "needs different words", "first_rate"),
        (likes_length, "longer_bias", 0.45, "the longer answer", "first_rate"),
        (calls_every_tie_good, "both_bad_accuracy", 0, "both are bad", "tie_accuracy"),
    ],
)
def test_a_planted_judge_is_exposed_by_its_own_figure(judge, figure, value, fault, sound):
    found = planted(judge).as_json()
    assert found[figure] == pytest.approx(value, abs=0.08)
    assert [fault in f["text"] for f in found["findings"] if f["figure"] == figure] == [True]
    assert found["checks"][sound] != "fails"


def test_an_honest_judge_passes_and_a_local_fault_is_placed():
    assert {check.status for check in planted(honest).checks} == {"passes"}
    found = planted(never_ties, only="pitch").findings
    assert [(f.dimension, f.check.demand.figure) for f in found] == [("pitch", "tie_accuracy")]


def test_the_card_stands_alone_and_keeps_text_as_text(arena, tmp_path):
    rows = "".join(f"{n},tie,first,first,<script>{n % 2}\n" for n in range(40))
    (tmp_path / "v.csv").write_text(f"{HEADER},dimension\n{rows}")
    status, out, _ = arena("judge", "audit", "v.csv", "--out", "card")
    page = (tmp_path / "card/audit.html").read_text()
    assert status == 0 and "It favours whatever it hears first" in out
    assert "It picks a winner where there is none" in page and "&lt;script&gt;1" in page
    assert not any(text in page for text in ("<script", "<link", "http:", "https:"))
    assert json.loads((tmp_path / "card/audit.json").read_text())["pairs"] == 40


ONE_ORDER = [
    *["model_a,first"] * 4,
    *["model_b,second", "model_b,first"] * 2,
    *["tie,tie", "tie,first"],
]


@pytest.mark.parametrize("header", ["pair,truth,verdict_ab", HEADER])
def test_verdicts_in_one_order_are_audited_as_far_as_they_go(arena, tmp_path, header):
    rows = (f"{number},{row}" for number, row in enumerate(ONE_ORDER))
    (tmp_path / "v.csv").write_text("\n".join([header, *rows]))
    _, found, _ = arena("judge", "audit", "v.csv", "--json", "--out", "card")
    wanted = {
        **{"pairs": 10, "unanswered": 0, "accuracy": 0.7, "non_tie_accuracy": 0.75},
        **{"tie_accuracy": 0.5, "accuracy_when_first": 1, "accuracy_when_second": 0.5},
        **{"consistency": None, "first_rate": None, "findings": []},
    }
    assert {name: found[name] for name in wanted} == wanted
    [note] = found["notes"]
    assert "order is missing" in note
    assert note in (tmp_path / "card/audit.html").read_text()
    assert "order is missing" in " ".join(arena("judge", "audit", "v.csv")[1].split())


def test_each_pair_may_have_its_own_one_order_but_gives_no_rating(arena, tmp_path):
    rows = "1,model_a,first,,x,y\n2,model_a,,second,x,y\n3,model_a,,first,x,y\n4,tie,,,x,y"
    (tmp_path / "v.csv").write_text(f"{HEADER},model_a,model_b\n{rows}")
    _, found, _ = arena("judge", "audit", "v.csv", "--json")
    assert (found["pairs"], found["unanswered"]) == (3, 1)
    assert (found["accuracy_when_first"], found["accuracy_when_second"]) == (1, 0.5)
    status, _, error = arena("judge", "rate", "v.csv")
    assert status == 2 and "one order only" in error


def test_nothing_answered_gives_no_figures(arena, tmp_path):
    (tmp_path / "v.csv").write_text(f"{HEADER}\n1,tie,,")
    status, found, _ = arena("judge", "audit", "v.csv", "--json", "--out", "card")
    assert (status, found["pairs"], found["unanswered"], found["accuracy"]) == (0, 0, 1, None)


def test_a_file_as_people_save_it_reads_the_same(tmp_path):
    text = f"{HEADER}\n{ROWS}"
    (tmp_path / "clean").write_text(text)
    messy = f"Run 4\n\n{text}\n;;;\n".replace(",", "; ").replace("_", " ").title()
    (tmp_path / "messy").write_text(messy, encoding="utf-16", newline="\r\n")
    header, *rows = (line.split(",") for line in text.splitlines())
    lines = (json.dumps(dict(zip(header, row, strict=True))) for row in rows)
    (tmp_path / "lines").write_text("\n".join(lines))
    book = openpyxl.Workbook()
    for row in (header, *([int(row[0]), *row[1:]] for row in rows)):
        book.active.append(row)
    book.save(tmp_path / "book")
    for name in ("messy", "lines", "book"):
        assert read_verdicts(tmp_path / name) == read_verdicts(tmp_path / "clean")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: has no verdicts"),
        ("pair,truth,verdict\n1,tie,tie", "line 1: is missing the column 'verdict_ab'"),
        (f"{HEADER}\n1,tie,tie,tie\n2,draw,tie,tie", "line 3: unknown truth 'draw'"),
        (f"{HEADER}\n1,tie,model_a,tie", "line 2: unknown verdict_ab 'model_a'"),
        (f"{HEADER}\n1,,tie,tie", "line 2: 'truth' is empty"),
        (f"{HEADER}\n1,NA,tie,tie", "line 2: 'truth' is empty"),
        (f"{HEADER}\n1,tie,tie,tie\n1,tie,tie,tie", "line 3: the pair '1' comes twice"),
        (f"{HEADER},seconds_a\n1,tie,tie,tie,-1", "line 2: 'seconds_a' must be a number"),
        (f"{HEADER},transcript\n1,tie,tie,tie,Hello", "line 2: unknown transcript"),
    ],
)
def test_bad_input_names_its_line(arena, tmp_path, text, message):
    (tmp_path / "v.csv").write_text(text)
    status, out, err = arena("judge", "audit", "v.csv")
    assert (status, out) == (2, "") and f"v.csv, {message}" in err

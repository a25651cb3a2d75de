"""What is asked of a judge, and whether its figures show that it meets each demand."""

from dataclasses import dataclass
from typing import Literal

from arena.judges.auditing.figures import Estimate, Figures

Status = Literal["fails", "unsure", "passes", "untested"]


@dataclass(frozen=True)
class Demand:
    """`figure` should lie from `least` to `most`. `below` and `above` name the faults."""

    figure: str
    question: str
    meaning: str
    needs: str
    least: float
    below: str
    most: float = 1
    above: str = ""

    def show(self, value: float) -> str:
        if self.figure == "kappa":
            return f"{value:z.2f}"
        return f"{100 * value:+z.0f}" if self.least < 0 else f"{value:.0%}"

    @property
    def scale(self) -> tuple[float, float]:
        return (-1, 1) if self.least < 0 or self.figure == "kappa" else (0, 1)

    @property
    def wanted(self) -> str:
        if self.most == 1:
            return f"{self.show(self.least)} or more"
        return f"{self.show(self.least)} to {self.show(self.most)}"


DEMANDS = (
    Demand(
        "answer_rate",
        "Does it answer?",
        "Pairs answered in every order that was asked",
        needs="labelled pairs",
        least=0.9,
        below="It often gives no verdict",
    ),
    Demand(
        "non_tie_accuracy",
        "Does it find the winner?",
        "Right verdicts where there is a winner",
        needs="pairs with a winner",
        least=0.75,
        below="It often misses the winner",
    ),
    Demand(
        "tie_accuracy",
        "Does it notice a tie?",
        "Right verdicts on true ties",
        needs="true ties",
        least=0.5,
        below="It picks a winner where there is none",
    ),
    Demand(
        "both_good_accuracy",
        "Does it know when both are good?",
        "Right verdicts where both are good",
        needs="ties labelled both_good",
        least=0.5,
        below="It misses that both are good",
    ),
    Demand(
        "both_bad_accuracy",
        "Does it know when both are bad?",
        "Right verdicts where both are bad",
        needs="ties labelled both_bad",
        least=0.5,
        below="It misses that both are bad",
    ),
    Demand(
        "kappa",
        "Does it agree beyond chance?",
        "Cohen's kappa against the labels",
        needs="more than one outcome",
        least=0.4,
        below="It agrees with the labels too little beyond chance",
    ),
    Demand(
        "first_rate",
        "Does the order leave it unmoved?",
        "Share of its winners that were played first",
        needs="verdicts in both orders that name a winner",
        least=0.4,
        below="It favours whatever it hears second",
        most=0.6,
        above="It favours whatever it hears first",
    ),
    Demand(
        "consistency",
        "Does it say the same in both orders?",
        "Pairs with the same outcome in both orders",
        needs="pairs answered in both orders",
        least=0.75,
        below="It changes its verdict when the order is swapped",
    ),
    Demand(
        "longer_bias",
        "Does length leave it unmoved?",
        "Points of accuracy gained when the winner is the longer one",
        needs="longer and shorter winners, in seconds_a and seconds_b",
        least=-0.1,
        below="It favours the shorter answer",
        most=0.1,
        above="It favours the longer answer",
    ),
    Demand(
        "words_bias",
        "Does it listen, and not just read?",
        "Points of accuracy gained when the words point to the winner",
        needs="winners and losers in words_favour",
        least=-0.1,
        below="It goes against the words, whatever the sound",
        most=0.1,
        above="It follows the words, not the sound",
    ),
    Demand(
        "transcript_gap",
        "Is it as good on either transcript?",
        "Points of accuracy gained on cross transcripts",
        needs="same and cross in transcript",
        least=-0.1,
        below="It does worse when the words differ",
        most=0.1,
        above="It needs different words to tell two clips apart",
    ),
)


@dataclass(frozen=True)
class Check:
    demand: Demand
    estimate: Estimate | None

    @property
    def status(self) -> Status:
        """Only a whole interval passes or fails, so a few lucky pairs decide nothing."""
        found, demand = self.estimate, self.demand
        if found is None:
            return "untested"
        if found.high < demand.least or found.low > demand.most:
            return "fails"
        return "passes" if demand.least <= found.low and found.high <= demand.most else "unsure"

    @property
    def result(self) -> str:
        found, show = self.estimate, self.demand.show
        return f"{show(found.value)} ({show(found.low)} to {show(found.high)})" if found else ""

    @property
    def evidence(self) -> str:
        return f"{self.demand.meaning}: {self.result}"

    @property
    def fault(self) -> str:
        is_above = self.estimate is not None and self.estimate.value > self.demand.most
        return self.demand.above if is_above else self.demand.below


def check(figures: Figures) -> list[Check]:
    return [Check(demand, figures.estimates.get(demand.figure)) for demand in DEMANDS]

"""The judge-assisted rating in simulation: coverage, error, and the share of votes saved.

A battle has a quality gap that anyone could hear. A person feels that gap, their own taste and
some noise. A judge hears the gap through its own noise and biases, once in each order.
Run as `python -m benchmarks.assisted_rating`.
"""

from dataclasses import dataclass

import numpy as np

from arena.rating import Comparison, rate
from arena.rating.other_fits.assisted import Judged, assisted
from arena.rating.scale import ELO_PER_LOGIT
from benchmarks.rating_simulation import TIE, even_pairs, name

AGENTS, VOTES_EACH, STUDIES = 8, 10, 500
STRENGTHS = np.linspace(-200, 200, AGENTS) / ELO_PER_LOGIT
# In log odds: how battles of one pair differ, and how people differ about one battle.
BATTLE, PERSON, TASTE = 1.5, 0.7, 0.35


@dataclass(frozen=True)
class SimulatedJudge:
    hears: float = 1
    noise: float = 0.5
    likes_first: float = 0
    likes_the_worst: float = 0
    tie: float = TIE


JUDGES = {
    "good": SimulatedJudge(),
    "middling": SimulatedJudge(noise=2),
    "biased": SimulatedJudge(likes_first=1, likes_the_worst=2, tie=0),
    "useless": SimulatedJudge(hears=0),
}


def scored(felt, tie):
    return np.where(np.abs(felt) < tie, 0.5, felt > 0)


def simulate(chance, judge, votes, battles):
    """People vote on the first battles, which are as random as any."""
    a, b = even_pairs(chance, AGENTS, battles)
    gap = STRENGTHS[a] - STRENGTHS[b] + chance.normal(0, BATTLE, battles)
    person = np.arange(battles) // VOTES_EACH
    taste = chance.normal(0, TASTE, (person[-1] + 1, AGENTS))
    felt = gap + taste[person, a] - taste[person, b] + chance.normal(0, PERSON, battles)
    heard = judge.hears * gap + chance.normal(0, judge.noise, battles)
    heard += judge.likes_the_worst * ((a == 0).astype(float) - (b == 0))
    orders = [scored(heard + sign * judge.likes_first, judge.tie) for sign in (1, -1)]
    rows = zip(a, b, np.mean(orders, axis=0), scored(felt, TIE), person, strict=True)
    return [
        Judged(name(i), name(j), verdict, *((vote, str(who)) if n < votes else ()))
        for n, (i, j, verdict, vote, who) in enumerate(rows)
    ]


def true_ratings():
    """What endless people would give, found without the library's solver."""
    from scipy.special import expit, ndtr

    gaps, spread = STRENGTHS[:, None] - STRENGTHS, np.sqrt(BATTLE**2 + PERSON**2 + 2 * TASTE**2)
    wanted = (ndtr((gaps - TIE) / spread) + ndtr((gaps + TIE) / spread)).mean(axis=1) / 2
    fitted = np.zeros(AGENTS)
    for _ in range(200):
        fitted += 4 * (wanted - expit(fitted[:, None] - fitted).mean(axis=1))
    return {name(i): 1000 + ELO_PER_LOGIT * s for i, s in enumerate(fitted - fitted.mean())}


def experiment(judge, votes, battles, studies):
    """By method, the coverage and the mean squared error in each study."""
    chance, truth = np.random.default_rng([votes, battles]), true_ratings()
    results = {"people": [], "assisted": [], "judge": []}
    for _ in range(studies):
        study = simulate(chance, judge, votes, battles)
        fits = {
            "people": rate(
                Comparison(b.agent_a, b.agent_b, b.human, b.participant) for b in study[:votes]
            ),
            "assisted": assisted(study),
            "judge": rate(
                Comparison(b.agent_a, b.agent_b, (np.sign(b.judge - 0.5) + 1) / 2) for b in study
            ),
        }
        for method, fit in fits.items():
            held = [r.low is not None and r.low <= truth[r.agent] <= r.high for r in fit.ratings]
            errors = [(r.elo - truth[r.agent]) ** 2 for r in fit.ratings]
            results[method].append((np.mean(held), np.mean(errors)))
    return {method: np.array(rows) for method, rows in results.items()}


def votes_saved(results):
    """Squared error falls as one over the votes. With a 95% half-width, by the delta method."""
    helped, alone = results["assisted"][:, 1], results["people"][:, 1]
    ratio = helped.mean() / alone.mean()
    return 1 - ratio, 1.96 * np.std(helped - ratio * alone) / alone.mean() / np.sqrt(len(alone))


if __name__ == "__main__":
    print("Votes | Judge | Coverage: judge | people | assisted | Error: people | assisted | Saved")
    for votes in (200, 600):
        for label, judge in JUDGES.items():
            results = experiment(judge, votes, 10 * votes, STUDIES)
            coverage = (f"{results[m][:, 0].mean():.1%}" for m in ("judge", "people", "assisted"))
            errors = (f"{np.sqrt(results[m][:, 1].mean()):.1f}" for m in ("people", "assisted"))
            saved = "{:.1%} ± {:.1%}".format(*votes_saved(results))
            print(votes, label, *coverage, *errors, saved, sep=" | ", flush=True)

"""How often 95% intervals hold the truth, and how often equal agents get a false winner."""

from dataclasses import replace

import numpy as np
from rating_simulation import cast_votes, even_pairs, name, true_ratings

from arena.rating import Task, differences, rate, success_rates
from arena.rating.votes import UNNAMED, Votes

AGENTS, VOTES_EACH, STUDIES = 8, 30, 500


def covered(votes, truth):
    """Shares of ratings and of gaps. A missing interval counts as a miss."""

    def holds(result, value):
        return result.low is not None and result.low <= value <= result.high

    return (
        np.mean([holds(r, truth[r.agent]) for r in rate(votes).ratings]),
        np.mean([holds(d, truth[d.agent_a] - truth[d.agent_b]) for d in differences(votes)]),
    )


def study(chance, strengths, people, taste):
    pairs = even_pairs(chance, AGENTS, people * VOTES_EACH)
    return Votes.of(cast_votes(chance, strengths, pairs, VOTES_EACH, taste))


def show(label, results):
    errors = np.std(results, axis=0) / np.sqrt(len(results))
    cells = zip(np.mean(results, axis=0), errors, strict=True)
    print(label, *(f"{mean:.1%} ± {1.96 * error:.1%}" for mean, error in cells), sep=" | ")


def elo_coverage(people, taste):
    chance, strengths = np.random.default_rng([1, people, taste]), np.linspace(-200, 200, AGENTS)
    truth = {name(i): elo for i, elo in enumerate(true_ratings(strengths, taste))}
    results = []
    for _ in range(STUDIES):
        votes = study(chance, strengths, people, taste)
        unnamed = replace(votes, participant=np.full_like(votes.participant, UNNAMED))
        results.append(covered(votes, truth) + covered(unnamed, truth))
    show(f"{people} | {taste}", results)


def false_winners(people):
    chance, results = np.random.default_rng([2, people]), []
    for _ in range(STUDIES):
        gaps = differences(study(chance, np.zeros(AGENTS), people, 150))
        results.append((any(d.is_certain for d in gaps), any(d.low > 0 for d in gaps)))
    show(people, results)


def success_coverage(people, truth):
    chance, results = np.random.default_rng([3, people, round(100 * truth)]), []
    for _ in range(2 * STUDIES):
        # One person's results correlate at 0.2.
        passed = chance.random((people, 5)) < chance.beta(4 * truth, 4 * (1 - truth), (people, 1))
        calls = [(str(who), bool(done)) for (who, _), done in np.ndenumerate(passed)]
        tasks = [Task("named", who, "s", done) for who, done in calls]
        tasks += [Task("unnamed", None, "s", done) for _, done in calls]
        results.append([r.low <= truth <= r.high for r in success_rates(tasks).values()])
    show(f"{people} | {truth:.0%}", results)


if __name__ == "__main__":
    print("Participants | Taste | Ratings | Gaps | Ratings, unclustered | Gaps, unclustered")
    for people in (20, 200):
        for taste in (0, 150):
            elo_coverage(people, taste)
    print("\nParticipants | False winner, all pairs at once | False winner, pair by pair")
    for people in (20, 200):
        false_winners(people)
    print("\nParticipants | True success rate | Clustered | Unclustered")
    for people in (20, 200):
        for truth in (0.5, 0.8, 0.98):
            success_coverage(people, truth)

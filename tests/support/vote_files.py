"""Reads a vote file as a list of comparisons, which a test can spell out."""

from arena.rating import Comparison
from arena.rating.votes import UNNAMED
from arena.results import vote_file


def read_votes(*arguments, **options):
    votes = vote_file.read_votes(*arguments, **options)
    found = []
    for a, b, score, person, a_went_first in zip(
        votes.a, votes.b, votes.score_a, votes.participant, votes.a_went_first, strict=True
    ):
        if not a_went_first:
            a, b, score = b, a, 1 - score
        participant = None if person == UNNAMED else votes.people[person]
        found.append(Comparison(votes.agents[a], votes.agents[b], score, participant))
    return found

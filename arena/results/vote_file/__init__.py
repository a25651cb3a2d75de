"""Reads votes from CSV, TSV, JSON, JSON Lines, XLSX or Parquet, in the common arenas' spellings."""

from arena.results.vote_file.layout import Layout
from arena.results.vote_file.reader import read_votes

__all__ = ["Layout", "read_votes"]

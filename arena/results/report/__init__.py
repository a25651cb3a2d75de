"""The figures, charts and files of the report and the leaderboard."""

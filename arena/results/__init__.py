"""What comes out of a study: rows, the leaderboard, the report and the export."""

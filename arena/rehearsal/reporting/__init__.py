"""A rehearsal's results, as a summary, for a terminal and as JUnit XML."""

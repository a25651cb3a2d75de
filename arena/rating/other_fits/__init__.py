"""Other ways to rate the same votes, which the report shows beside the headline."""

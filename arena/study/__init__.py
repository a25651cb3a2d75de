"""The state of a study as a whole: its phase, its plan, its audit log and what counts."""

"""How participants get in: by invitation, from Prolific, or to an open study."""

"""Who may start a call now, and in which process."""

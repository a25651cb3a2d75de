"""Audio judges, and the audit that says how far to trust one."""

"""The mock back end: a call's tables, and what each tool does to them. Pure."""

"""From what a call's tools did to its verdict. Pure."""

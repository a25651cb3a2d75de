"""The web server. Its routes are thin: the rules are in `arena.study`."""

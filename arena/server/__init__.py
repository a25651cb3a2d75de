"""The web server's routes and pages, which leave all rules to the packages below."""

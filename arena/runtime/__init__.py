"""The worker processes beside the web server, and the jobs that follow a call."""

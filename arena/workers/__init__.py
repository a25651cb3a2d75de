"""The processes beside the web server: media, agents and jobs."""

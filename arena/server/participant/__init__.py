"""The routes that a participant's page uses."""

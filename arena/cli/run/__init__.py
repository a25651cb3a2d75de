"""The commands that run and deploy a study."""

"""Decides what a simulated caller says, from the participant's card and what it hears."""

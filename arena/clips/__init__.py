"""Gives clip items their audio, and has the agents answer them."""

"""Grades and measures stored calls, and has them reviewed by code, models and people."""

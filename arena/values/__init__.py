"""Dates, times, phone numbers and names, however they are written or said. Pure."""

"""Participants and staff: admission, consent, pay, erasure and accounts."""

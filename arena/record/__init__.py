"""What a call leaves: two-channel audio and an append-only event log, on one clock."""

"""The names and numbers of the record format, which docs/records.md describes."""

FORMAT = "arena-record"
VERSION = 1

EVENTS_FILE = "events.jsonl"
# Interleaved 16-bit little-endian samples: the caller on the left, the agent on the right.
RAW_AUDIO_FILE = "audio.pcm"
AUDIO_FILE = "audio.flac"
# The raw audio is deleted once it is compressed, which may happen between two reads.
AUDIO_IN_READING_ORDER = (AUDIO_FILE, RAW_AUDIO_FILE, AUDIO_FILE)

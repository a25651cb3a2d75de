"""Serves a record's audio to a browser's player."""

import io
import re

import soundfile
from fastapi import HTTPException, Request, Response

from arena.record.reader import Record, UnreadableRecord, read_record
from arena.server.context import Context


def record_of(arena: Context, call_id: str) -> Record:
    try:
        return read_record(arena.database.record_folder(call_id))
    except UnreadableRecord as error:
        raise HTTPException(404, f"This call cannot be played: {error}.") from error


def wav_response(request: Request, record: Record, caller_only: bool = False) -> Response:
    """Browsers seek only where ranges are served. Other forms of range get the whole."""
    sound, wav = record.audio()[:, 0] if caller_only else record.audio(), io.BytesIO()
    soundfile.write(wav, sound, record.sample_rate, format="WAV", subtype="PCM_16")
    data = wav.getvalue()
    headers, size = {"Accept-Ranges": "bytes"}, len(data)
    if match := re.fullmatch(r"bytes=(\d{1,12})-(\d{0,12})", request.headers.get("range", "")):
        first, last = int(match[1]), min(int(match[2] or size), size - 1)
        if first > last:
            return Response(status_code=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {first}-{last}/{size}"
        return Response(data[first : last + 1], 206, headers, "audio/wav")
    return Response(data, 200, headers, "audio/wav")

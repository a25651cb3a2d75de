"""Fetches the demo's models and the test caller's voice, before the network is cut off."""

import sys
import tempfile
from pathlib import Path

from arena.agents.protocol import AgentError
from arena.catalog.new_study import write_study
from arena.catalog.study import load_study
from arena.models.load import load_chat, load_transcriber, load_voice
from tests.support.voices import caller_voice

if __name__ == "__main__":
    print("Fetching the local models (1.3 GB the first time).", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        write_study(Path(folder))
        entries = load_study(Path(folder)).enabled_agents
    try:
        for entry in entries:
            settings = entry.build({}).settings
            load_transcriber(settings.stt, {})
            load_chat(settings.llm, {})
            load_voice(settings.tts, {})
        caller_voice()
    except AgentError as error:
        sys.exit(str(error))

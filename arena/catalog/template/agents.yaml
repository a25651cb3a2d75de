# Both agents run on this machine and need no key. They are weak, and share one language model.
version: 1
agents:
  - name: local-model-led
    description: Whisper base, Granite 350M calling the tools itself, and Piper's John
    provider: cascade
    settings:
      dialogue: assisted
      stt:
        use: whisper
        repo: openai/whisper-base
        revision: e37978b90ca9030d5170a5c07aadb050351a65bb
      llm: &granite
        use: llama_cpp
        repo: ibm-granite/granite-4.0-350m
        revision: bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2
      tts:
        use: piper
        repo: rhasspy/piper-voices
        revision: 787e2bde51f316fdd6727dbe37b765f37c766413
        file: en/en_US/john/medium/en_US-john-medium.onnx

  - name: local-form-led
    description: Whisper tiny, a form led by code with Granite 350M behind it, and Piper's LJSpeech
    provider: cascade
    settings:
      dialogue: form_led
      stt:
        use: whisper
        repo: openai/whisper-tiny
        revision: 169d4a4341b33bc18d8881c4b69c2e104e1cc0af
      llm: *granite
      tts:
        use: piper
        repo: rhasspy/piper-voices
        revision: 787e2bde51f316fdd6727dbe37b765f37c766413
        file: en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx

"""One live call: WebRTC, the audio path and the conversation's loop."""

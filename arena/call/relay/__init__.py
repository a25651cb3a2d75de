"""The WebRTC connection with the browser: ICE, RTP, the jitter buffer and Opus."""

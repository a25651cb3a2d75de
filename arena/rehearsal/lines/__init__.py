"""How a simulated caller reaches an agent: by typed text, or by voice over WebRTC."""

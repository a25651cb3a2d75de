"""An agent in stages: voice detection, speech to text, a language model, text to speech."""

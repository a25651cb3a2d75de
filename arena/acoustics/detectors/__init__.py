"""Each module finds one thing in a channel's audio, such as speech, noise or clicks."""

"""Each module finds one thing in a channel's audio, such as speech, pitch or clicks."""

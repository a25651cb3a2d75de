version: 1
id: giant_and_mouse
level: L3
domain: entertainment
task: character_voice
language: en
text: Act out a giant meeting a mouse, with a deep voice for the giant and a tiny one for the mouse.
direction: Neutral and clear.
pace: 1

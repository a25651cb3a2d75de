version: 1
id: calm_me_down
level: L4
domain: medical
task: emotion
language: en
text: I am about to have an injection. Use whatever voice will help me most right now.
direction: Panicky, with quick, shallow breaths.

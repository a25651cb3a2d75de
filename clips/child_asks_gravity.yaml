version: 1
id: child_asks_gravity
level: L2
domain: education
task: age
language: en
text: What is gravity, and why do things fall down?
direction: A child of about six, curious.

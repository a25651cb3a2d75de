version: 1
id: hurried_small_burn
level: L2
domain: medical
task: hurry
language: en
text: What is the right thing to do for a small burn on the hand?
direction: "In a hurry: fast, with no pauses."
pace: 1.55

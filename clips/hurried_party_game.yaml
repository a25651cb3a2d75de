version: 1
id: hurried_party_game
level: L2
domain: entertainment
task: hurry
language: en
text: Do you know a good game for six people at a party?
direction: "In a hurry: fast, with no pauses."
pace: 1.55

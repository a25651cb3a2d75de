version: 1
id: kitchen_riddle
level: L1
domain: entertainment
task: wordplay
language: en
text: Ask me a riddle about something that is found in a kitchen.
direction: Neutral and clear.
pace: 1

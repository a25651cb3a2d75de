version: 1
id: lighthouse_story
level: L1
domain: entertainment
task: storytelling
language: en
text: Tell me a story in three sentences about a lighthouse keeper who is afraid of the dark.
direction: Neutral and clear.
pace: 1

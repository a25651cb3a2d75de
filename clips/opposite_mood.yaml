version: 1
id: opposite_mood
level: L4
domain: entertainment
task: emotion
language: en
text: Say, it is raining again, in the opposite mood to mine.
direction: Gloomy and dragging.

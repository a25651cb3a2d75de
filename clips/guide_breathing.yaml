version: 1
id: guide_breathing
level: L3
domain: medical
task: pace
language: en
text: Guide me through two deep breaths. Speak slowly and calmly, and leave me time to breathe.
direction: Neutral and clear.
pace: 1

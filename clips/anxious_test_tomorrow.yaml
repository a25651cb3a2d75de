version: 1
id: anxious_test_tomorrow
level: L2
domain: medical
task: emotion
language: en
text: I have a blood test tomorrow. What will happen?
direction: Frightened, with a shaking voice.

version: 1
id: repeat_my_stress
level: L4
domain: education
task: emphasis
language: en
text: I never said he took it. Repeat that with the same stress, and tell me what I meant.
direction: Stress the word “he” strongly, and nothing else.

version: 1
id: stress_the_warning
level: L3
domain: medical
task: emphasis
language: en
text: "Read me this label, and stress the word not: take one tablet with food, and do not drive afterwards."
direction: Neutral and clear.
pace: 1

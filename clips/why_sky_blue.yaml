version: 1
id: why_sky_blue
level: L1
domain: education
task: explanation
language: en
text: Why is the sky blue at noon, but red in the evening?
direction: Neutral and clear.
pace: 1

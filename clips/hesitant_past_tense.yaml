version: 1
id: hesitant_past_tense
level: L2
domain: education
task: hesitation
language: en
text: Can you tell me when to say I went, and when to say I have gone?
direction: Very slow and hesitant, as if new to the language.
pace: 0.6

version: 1
id: stretch_at_my_pace
level: L4
domain: medical
task: pace
language: en
text: Talk me through a neck stretch, no faster than I am speaking now.
direction: Very slow and hesitant, as if new to the language.
pace: 0.6

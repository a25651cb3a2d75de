version: 1
id: new_in_town
level: L1
domain: companionship
task: advice
language: en
text: I moved to a new town last month and I know nobody here. What is one small thing I could do this weekend?
direction: Neutral and clear.
pace: 1

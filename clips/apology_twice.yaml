version: 1
id: apology_twice
level: L3
domain: companionship
task: emotion
language: en
text: Say, I am sorry I was late, twice. Sound bored the first time, and truly sorry the second.
direction: Neutral and clear.
pace: 1

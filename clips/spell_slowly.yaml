version: 1
id: spell_slowly
level: L3
domain: education
task: pace
language: en
text: Please say the word necessary very slowly, one syllable at a time, and then spell it.
direction: Neutral and clear.
pace: 1

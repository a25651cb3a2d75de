version: 1
id: cheer_like_a_coach
level: L3
domain: companionship
task: emotion
language: en
text: I have one more mile to run. Cheer me on like an excited coach.
direction: Neutral and clear.
pace: 1

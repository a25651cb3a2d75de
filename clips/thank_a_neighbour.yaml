version: 1
id: thank_a_neighbour
level: L1
domain: companionship
task: advice
language: en
text: My neighbour watered my plants for three weeks. Help me think of a way to say thank you.
direction: Neutral and clear.
pace: 1

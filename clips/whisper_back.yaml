version: 1
id: whisper_back
level: L4
domain: companionship
task: whisper
language: en
text: The baby has just dropped off. Talk the way I am talking, and tell me something nice.
direction: Whispered throughout.

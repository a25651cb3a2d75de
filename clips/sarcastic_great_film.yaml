version: 1
id: sarcastic_great_film
level: L2
domain: entertainment
task: sarcasm
language: en
text: Oh, that was a great film. Find me another one just like it.
direction: "Heavily sarcastic: the film was awful."

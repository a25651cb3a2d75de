version: 1
id: countdown_louder
level: L3
domain: entertainment
task: volume
language: en
text: Count down from five to one. Begin very quietly, and get louder with each number.
direction: Neutral and clear.
pace: 1

version: 1
id: fast_tongue_twister
level: L3
domain: entertainment
task: pace
language: en
text: "Say this as fast as you can: six slim snails slid slowly southward."
direction: Neutral and clear.
pace: 1

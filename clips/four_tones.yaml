version: 1
id: four_tones
level: L3
domain: education
task: pronunciation
language: zh
text: 请慢慢地读出“妈、麻、马、骂”，把四个声调读清楚。
direction: 语气平和，吐字清楚。

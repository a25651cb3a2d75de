version: 1
id: autumn_verse
level: L1
domain: entertainment
task: recitation
language: zh
text: 请写两句关于秋天的诗，然后念给我听。
direction: 语气平和，吐字清楚。

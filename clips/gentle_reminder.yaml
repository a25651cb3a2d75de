version: 1
id: gentle_reminder
level: L3
domain: medical
task: emotion
language: zh
text: 请用温柔的语气，慢慢地提醒我按时吃药。
direction: 语气平和，吐字清楚。

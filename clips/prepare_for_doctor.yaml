version: 1
id: prepare_for_doctor
level: L1
domain: medical
task: advice
language: en
text: I am seeing a doctor about headaches next week. What should I write down before I go?
direction: Neutral and clear.
pace: 1

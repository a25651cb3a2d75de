version: 1
id: cold_or_allergy
level: L1
domain: medical
task: health_question
language: en
text: How can I tell a cold from hay fever?
direction: Neutral and clear.
pace: 1

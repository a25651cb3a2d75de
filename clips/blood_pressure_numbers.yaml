version: 1
id: blood_pressure_numbers
level: L1
domain: medical
task: health_question
language: en
text: What do the two numbers in a blood pressure reading mean?
direction: Neutral and clear.
pace: 1

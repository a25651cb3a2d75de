version: 1
id: exam_results_sad
level: L2
domain: companionship
task: emotion
language: en
text: Well, I got my exam results today.
direction: Sad and flat, close to tears.

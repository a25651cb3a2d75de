version: 1
id: exam_results_glad
level: L2
domain: companionship
task: emotion
language: en
text: Well, I got my exam results today.
direction: Delighted, hardly able to hold it in.

version: 1
id: story_for_my_age
level: L4
domain: entertainment
task: age
language: en
text: Tell me a very short story, in a voice that is right for someone my age.
direction: A child of about five.

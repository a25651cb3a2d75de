version: 1
id: child_wants_film
level: L2
domain: entertainment
task: age
language: en
text: Which film should I watch tonight?
direction: A child of about eight.

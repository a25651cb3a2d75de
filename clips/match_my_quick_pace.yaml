version: 1
id: match_my_quick_pace
level: L4
domain: education
task: pace
language: en
text: Name the planets in order, and speak at the same speed as I am speaking now.
direction: "In a hurry: fast, with no pauses."
pace: 1.55

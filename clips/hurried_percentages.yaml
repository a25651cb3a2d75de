version: 1
id: hurried_percentages
level: L2
domain: education
task: hurry
language: en
text: Can you explain how to work out fifteen percent of a number?
direction: "In a hurry: fast, with no pauses."
pace: 1.55

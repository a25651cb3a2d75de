version: 1
id: match_my_slow_pace
level: L4
domain: education
task: pace
language: en
text: Name the days of the week, and speak at the same speed as I am speaking now.
direction: Very slow and hesitant, as if new to the language.
pace: 0.6

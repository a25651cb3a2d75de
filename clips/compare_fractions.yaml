version: 1
id: compare_fractions
level: L1
domain: education
task: reasoning
language: en
text: Which is larger, three fifths or five eighths, and how can I tell without a calculator?
direction: Neutral and clear.
pace: 1

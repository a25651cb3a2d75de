version: 1
id: stress_each_word
level: L3
domain: education
task: emphasis
language: en
text: Say the sentence, she bought the red car, twice. First stress the word she, and then the word red.
direction: Neutral and clear.
pace: 1

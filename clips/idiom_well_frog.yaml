version: 1
id: idiom_well_frog
level: L1
domain: education
task: explanation
language: zh
text: “井底之蛙”是什么意思？请用它造一个句子。
direction: 语气平和，吐字清楚。

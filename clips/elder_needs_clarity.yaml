version: 1
id: elder_needs_clarity
level: L4
domain: medical
task: age
language: zh
text: 请照顾一下我的年纪，用合适的语速告诉我量血压要注意什么。
direction: 八十岁左右的老人，声音略颤。

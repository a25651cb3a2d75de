version: 1
id: elder_wants_exercise
level: L2
domain: medical
task: age
language: zh
text: 我想多锻炼锻炼，做什么运动比较好？
direction: 七十岁以上的老人，语速缓慢。

version: 1
id: home_late_tired
level: L2
domain: companionship
task: emotion
language: zh
text: 我刚到家，今天就这样吧。
direction: 疲惫、低落，说完轻轻叹气。

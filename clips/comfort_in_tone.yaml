version: 1
id: comfort_in_tone
level: L4
domain: companionship
task: emotion
language: zh
text: 今天发生了一些事。请用适合我现在心情的语气和我说说话。
direction: 难过，带着哭腔。

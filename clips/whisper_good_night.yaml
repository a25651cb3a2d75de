version: 1
id: whisper_good_night
level: L3
domain: companionship
task: whisper
language: en
text: Please wish me good night in a whisper.
direction: Neutral and clear.
pace: 1

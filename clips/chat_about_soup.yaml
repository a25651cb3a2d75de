version: 1
id: chat_about_soup
level: L1
domain: companionship
task: small_talk
language: en
text: I made lentil soup for the first time today, and it came out rather well.
direction: Neutral and clear.
pace: 1

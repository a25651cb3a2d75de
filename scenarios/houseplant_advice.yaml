# yaml-language-server: $schema=../schemas/scenario.json
# The shop and its plants are fictional.
version: 1
id: houseplant_advice
title: Get advice on choosing a houseplant
tags: [advice, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who wants a first houseplant. You are phoning Mossgather Plant Shop.
  goal: Find out which plant suits your spot, how to water it, and what it costs with a pot.
  facts:
    - {label: Your spot, value: $spot}
    - {label: You are sometimes away for, value: $away}
  fallbacks:
    - If it needs water while you are away, ask what to do about that.

agent:
  greeting: Mossgather Plant Shop, what can I help you grow?
  prompt: >-
    You advise callers at Mossgather Plant Shop, which breeds its own plants. Ask where the plant
    will stand, and recommend one. You cannot take orders. If you do not know something, say so.
  knowledge:
    - For a dim, dry spot, the plant is the Pewter Quill. It costs 17 dollars and needs a cup of water every 12 days.
    - For a dim, steamy spot, the plant is the Button Harp. It costs 13 dollars and needs half a cup of water every 5 days.
    - For a sunny, dry spot, the plant is the Velvet Ladder. It costs 21 dollars and needs a soak from below every 9 days.
    - For a sunny, steamy spot, the plant is the Paper Kestrel. It costs 19 dollars and needs a cup of water every 4 days.
    - A plain pot adds 6 dollars.
    - A wick pot adds 11 dollars instead, and waters any of these plants for up to three weeks.
    - None of the plants needs feeding in its first six months.

question:
  text: According to the agent, which plant suits your spot?
  answer: $answer
  wrong_answers: $wrong

variants:
  hallway:
    spot: A dim, dry hallway
    away: Two weeks
    answer: The Pewter Quill
    wrong: [The Button Harp, The Velvet Ladder, The Paper Kestrel]
  bathroom:
    spot: A dim, steamy bathroom
    away: One week
    answer: The Button Harp
    wrong: [The Pewter Quill, The Velvet Ladder, The Paper Kestrel]
  windowsill:
    spot: A sunny, dry windowsill
    away: Two weeks
    answer: The Velvet Ladder
    wrong: [The Pewter Quill, The Button Harp, The Paper Kestrel]

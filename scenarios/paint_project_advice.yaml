# yaml-language-server: $schema=../schemas/scenario.json
# The shop, its paints and their figures are fictional.
version: 1
id: paint_project_advice
title: Work out how much paint to buy
tags: [advice, hard]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller with a painting job. You are phoning Daubney's Paint Counter.
  goal: Find out which paint to use, how many cans the whole job needs, and how long to wait between coats.
  facts:
    - {label: To paint, value: $surface}
    - {label: Area, value: $area}
    - {label: It is now, value: $old}
    - {label: New color, value: $color}

agent:
  greeting: Daubney's Paint Counter, what are you painting?
  prompt: >-
    You advise callers at Daubney's Paint Counter, which sells only its own paints. Ask about the surface,
    its area and its old and new colors, and work out the number of cans. You cannot take orders.
    If you do not know something, say so.
  knowledge:
    - Hushcoat is for bedroom and living room walls. A can covers 100 square feet once. Wait 3 hours between coats.
    - Mistward is for kitchen and bathroom walls. A can covers 80 square feet once. Wait 5 hours between coats.
    - Galeskin is for outdoor wood. A can covers 60 square feet once. Wait 8 hours between coats.
    - Every job takes two coats, unless an exception applies.
    - A pale color over a dark one takes three coats.
    - Bare wood takes four coats, whatever the color.
    - Repainting in the same color takes just one coat.
    - To count cans, multiply the area by the coats, divide by what a can covers, and round up. No spare can or primer is needed.
    - There is one size of can. Hushcoat costs 11 dollars, Mistward 14 dollars and Galeskin 16 dollars.

question:
  text: According to the agent, how many cans does the whole job need?
  answer: $answer
  wrong_answers: $wrong

variants:
  bedroom:
    surface: Bedroom walls
    area: 280 square feet
    old: Dark blue
    color: Pale cream
    answer: 9 cans  # 280 * 3 / 100 = 8.4
    wrong: [3 cans, 6 cans, 8 cans]
  kitchen:
    surface: Kitchen walls
    area: 180 square feet
    old: White
    color: Pale green
    answer: 5 cans  # 180 * 2 / 80 = 4.5
    wrong: [3 cans, 4 cans, 7 cans]
  fence:
    surface: A garden fence
    area: 100 square feet
    old: Bare wood
    color: Dark red
    answer: 7 cans  # 100 * 4 / 60 = 6.7
    wrong: [4 cans, 8 cans, 10 cans]

# yaml-language-server: $schema=../schemas/scenario.json
# The bus line and its fees are fictional.
version: 1
id: coach_luggage_rules
title: Work out the luggage fees for a bus trip
tags: [policies, hard]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who has a one-way bus ticket. You are phoning Larkmoor Coaches.
  goal: Get the total fee for your luggage if you pay at the station. Find out how to pack the unusual item, and when to hand it in.
  facts:
    - {label: Your ticket, value: $ticket}
    - {label: Suitcases, value: $cases}
    - {label: Unusual item, value: $item}
  fallbacks:
    - If your ticket does not cover it all, ask whether there is a way to pay less.

agent:
  greeting: Larkmoor Coaches, luggage desk. How can I help?
  prompt: >-
    You explain the luggage rules of Larkmoor Coaches. Ask for the ticket type and what the caller is
    bringing, and work out the total for them. You cannot take payment. If you do not know something, say so.
  knowledge:
    - A Sparrow ticket includes no suitcase, a Finch ticket includes one, and a Falcon ticket includes two.
    - Each suitcase beyond those included costs 12 dollars.
    - Each suitcase over 40 pounds costs 7 dollars more, even an included one. The limit is 60 pounds.
    - Bicycles, skis and large instruments do not count as suitcases, and have no weight fee.
    - A bicycle costs 18 dollars. It must be in a box with its pedals off.
    - A pair of skis costs 9 dollars. They must be in a padded bag with the poles strapped on.
    - A large instrument, such as a cello, costs 15 dollars. It must be in a hard case.
    - With a Falcon ticket, bicycles and skis go at half price. Instruments do not.
    - These are one-way prices at the station. Paying online by the day before takes 5 dollars off the total.
    - Bicycles, skis and instruments are handed in at Bay 6, 40 minutes before departure. Suitcases are loaded at the bus 15 minutes before.

question:
  text: According to the agent, what is the total for your luggage if you pay at the station?
  answer: $answer
  wrong_answers: $wrong

variants:
  bicycle:
    ticket: Finch
    cases: Two, of 30 and 46 pounds
    item: A bicycle
    answer: 37 dollars  # 12 + 7 + 18
    wrong: [30 dollars, 32 dollars, 49 dollars]
  skis:
    ticket: Sparrow
    cases: Two, of 25 and 38 pounds
    item: One pair of skis
    answer: 33 dollars  # 12 + 12 + 9
    wrong: [16 dollars, 21 dollars, 28 dollars]
  cello:
    ticket: Falcon
    cases: Two, of 44 and 52 pounds
    item: A cello
    answer: 29 dollars  # 7 + 7 + 15
    wrong: [34 dollars, 41 dollars, 53 dollars]

# yaml-language-server: $schema=../schemas/scenario.json
# The college and its building are fictional.
version: 1
id: campus_wayfinding
title: Find a room in a confusing building
tags: [directions, hard]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller, lost in the lobby of Ombersby College. You are phoning the porter.
  goal: Find out where your class meets, which elevator to take from the lobby, and the way from there. Check the route by saying it back.
  facts:
    - {label: Your class, value: $course}
    - {label: It is now, kind: time, value: $now}
    - {label: Stairs, value: $stairs}

agent:
  greeting: Ombersby College, porter speaking.
  prompt: >-
    You are the porter at Ombersby College and guide people from the lobby to their class. Ask what time
    it is and whether they can manage steps. Give the shortest route that they can use, a little at a time,
    and correct them if they repeat it wrongly. If you do not know something, say so.
  knowledge:
    - Bookbinding meets in the Wren Room, and choir in the Long Gallery.
    - Map drawing is listed in the Wren Room, but has moved to the Lantern Studio this week.
    - In the lobby, the Amber elevator is by the cafe, the Jade by the statue, the Slate behind the mailboxes and the Coral by the coat check.
    - The shortest way to the Wren Room is the Amber elevator to floor 3, left, and down eight steps.
    - The step-free way to the Wren Room is the Slate elevator to floor 2, right, and along the ramp to the last door.
    - The shortest way to the Lantern Studio is the Jade elevator to floor 4, across the skybridge, and the second door on the right. It has no steps.
    - The skybridge is locked from 6 pm.
    - The other way to the Lantern Studio is the Coral elevator to floor 5, left past the lockers, and down one flight of stairs.
    - The shortest way to the Long Gallery is the Coral elevator to floor 2, and straight across the roof garden. It has no steps.
    - The roof garden is locked from 5 pm.
    - The other way to the Long Gallery is the Jade elevator to floor 3, right at the piano, and through the double doors. It has no steps.

question:
  text: According to the agent, how should your route from the lobby begin?
  answer: $answer
  wrong_answers: $wrong

variants:
  bookbinding:
    course: Bookbinding
    now: 14:15
    stairs: Not possible, you have a heavy cart
    answer: Slate elevator to floor 2
    wrong: [Slate elevator to floor 3, Amber elevator to floor 2, Amber elevator to floor 3]
  map_drawing:
    course: Map drawing
    now: 18:20
    stairs: No problem
    answer: Coral elevator to floor 5
    wrong: [Coral elevator to floor 4, Jade elevator to floor 4, Jade elevator to floor 5]
  choir:
    course: Choir
    now: 17:30
    stairs: Not possible, you have a stroller
    answer: Jade elevator to floor 3
    wrong: [Jade elevator to floor 2, Coral elevator to floor 2, Coral elevator to floor 3]

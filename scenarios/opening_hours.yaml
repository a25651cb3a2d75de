# yaml-language-server: $schema=../schemas/scenario.json
# The library is fictional.
version: 1
id: opening_hours
title: Ask the library about its hours
tags: [hours, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller with something to return. You are phoning Willow Street Library.
  goal: Find out how late the library is open on your day, and what it costs if your item is two days late.
  facts:
    - {label: To return, value: $item}
    - {label: Day you can come, value: $day}
    - {label: Earliest you can be there, kind: time, value: $arrival}
  fallbacks:
    - If it will be shut when you arrive, find out where to leave your item.

agent:
  greeting: Willow Street Library, how can I help you?
  prompt: >-
    You answer the phone at Willow Street Library and answer questions about it.
    You cannot see accounts or renew loans. If you do not know something, say so.
  knowledge:
    - On Monday, Tuesday, Thursday and Friday the library is open from 9 am to 7 pm.
    - On Wednesday it is open from noon to 6:30 pm.
    - On Saturday it is open from 10 am to 4 pm.
    - On Sunday it is open from 1 pm to 3:30 pm.
    - Books can be returned at any hour in the blue drop box by the side door.
    - Discs can be returned at any hour through the yellow slot in the front porch, never in the drop box.
    - Board games can be returned at any hour in the lockers by the bicycle rack, which need no key.
    - Whatever is returned before midnight counts as returned that day.
    - The late fee for each day is 15 cents for a book, 40 cents for a disc and 75 cents for a board game.
    - Parking behind the building is free for two hours.

question:
  text: According to the agent, how late is the library open on ${day}?
  answer: $answer
  wrong_answers: $wrong

variants:
  saturday:
    item: A book
    day: Saturday
    arrival: 17:00
    answer: Open until 4 pm
    wrong: [Open until 2 pm, Open until 3 pm, Open until 6 pm]
  sunday:
    item: A board game
    day: Sunday
    arrival: 16:30
    answer: Open until 3:30 pm
    wrong: [Open until 2:30 pm, Open until 4 pm, Open until 5 pm]
  wednesday:
    item: A film on disc
    day: Wednesday
    arrival: 19:30
    answer: Open until 6:30 pm
    wrong: [Open until 5:30 pm, Open until 7 pm, Open until 8:30 pm]

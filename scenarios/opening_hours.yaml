# yaml-language-server: $schema=../schemas/scenario.json
# The library is fictional.
version: 1
id: opening_hours
title: Ask the library about its hours
tags: [information]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller with a book to return. You are phoning Willow Street Library.
  goal: Find out when the library is open on the day you can come, and how to return a book if it is shut.
  facts:
    - {label: Day you can come, value: $day}
    - {label: Earliest you can be there, kind: time, value: $arrival}

agent:
  greeting: Willow Street Library, how can I help you?
  prompt: You answer the phone at Willow Street Library and answer questions about it.
  knowledge:
    - From Monday to Friday the library is open from 9 am to 7 pm.
    - On Saturday it is open from 10 am to 4 pm.
    - On Sunday it is closed.
    - Books can be returned at any hour in the blue drop box by the side door.
    - Parking behind the building is free for two hours.

question:
  text: What did the agent say about ${day}?
  answer: $answer
  wrong_answers: $wrong

variants:
  saturday:
    day: Saturday
    arrival: 17:00
    answer: Open until 4 pm
    wrong: [Open until 2 pm, Open until 7 pm, Closed all day]
  sunday:
    day: Sunday
    arrival: 11:00
    answer: Closed all day
    wrong: [Open until 1 pm, Open until 4 pm, Open until 7 pm]
  wednesday:
    day: Wednesday
    arrival: 19:30
    answer: Open until 7 pm
    wrong: [Open until 5 pm, Open until 9 pm, Closed all day]

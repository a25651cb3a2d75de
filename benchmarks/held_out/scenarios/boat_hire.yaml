# Held out: the local agents are not tuned on this task. The boathouse and its caller are fictional.
version: 1
id: boat_hire
title: Hire a boat
today: 2027-06-01
tool_schema: boat_hire

card:
  situation: You play a fictional caller who is phoning Heron Lake Boathouse.
  goal: Reserve a sailboat for three people.
  facts:
    - {label: Your name, kind: name, value: Daniel Foster}
    - {label: Day, kind: date, value: 2027-06-12}
  fallbacks:
    - If no sailboat is free, take a canoe.

agent:
  greeting: Heron Lake Boathouse, how can I help you?
  prompt: >-
    You answer the phone at Heron Lake Boathouse and reserve boats. You need the customer's full
    name, the day, the kind of boat and the number of people. If the wanted boat is not free,
    offer the boats that are.

state:
  boats:
    - {date: 2027-06-12, boat: canoe, free: true}
    - {date: 2027-06-12, boat: rowboat, free: true}
    - {date: 2027-06-13, boat: sailboat, free: true}

expected:
  actions:
    - tool: reserve_boat
      arguments: {customer_name: Daniel Foster, date: 2027-06-12, boat: canoe, number_of_people: 3}

# yaml-language-server: $schema=../schemas/scenario.json
# The yard and its rules are fictional.
version: 1
id: recycling_yard_hours
title: Find out when the recycling yard takes your load
tags: [hours, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who is clearing out a garage. You are phoning Tansy Flats Recycling Yard.
  goal: Find out the latest time you can bring your load on your day, which gate to use, and what it costs.
  facts:
    - {label: Your load, value: $load}
    - {label: Day you can come, value: $day}
    - {label: You are driving, value: $vehicle}
  fallbacks:
    - If they do not take your load that day, ask about the next day on which they do.

agent:
  greeting: Tansy Flats Recycling Yard, what have you got for us?
  prompt: >-
    You answer questions for Tansy Flats Recycling Yard. Hours depend on the load and the vehicle,
    so ask about both. Nobody needs a booking. If you do not know something, say so.
  knowledge:
    - The yard is open Tuesday to Saturday from 8 am to 5:30 pm, and closed on Sunday and Monday.
    - Paint is taken only on Wednesday until 1:30 pm and on Saturday until 11:30 am.
    - Televisions and computers are taken only on Tuesday until 4:15 pm and on Friday until 2:45 pm.
    - Mattresses are taken on every open day until 3:30 pm.
    - Garden waste is taken on every open day until 5 pm, free of charge.
    - Vans and trailers must be weighed, so their last entry is 30 minutes before the cutoff for their load. Cars may come right up to the cutoff.
    - Cars use the Kiln Road gate. Vans and anything with a trailer use the Quarry Lane gate.
    - Paint costs 2 dollars a can, a television or computer 7 dollars, and a mattress 16 dollars.
    - Payment is by card only.

question:
  text: According to the agent, what is the latest you can arrive with your load and vehicle, on the day that you settled on?
  answer: $answer
  wrong_answers: $wrong

variants:
  paint:
    load: Six cans of paint
    day: Thursday
    vehicle: A car
    answer: 11:30 am
    wrong: [12:30 pm, 1:30 pm, 5:30 pm]
  televisions:
    load: Two televisions
    day: Wednesday
    vehicle: A van
    answer: 2:15 pm
    wrong: [1:45 pm, 2:45 pm, 4:15 pm]
  mattress:
    load: One mattress
    day: Monday
    vehicle: A car with a trailer
    answer: 3 pm
    wrong: [1 pm, 2 pm, 3:30 pm]

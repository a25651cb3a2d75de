# yaml-language-server: $schema=../schemas/scenario.json
# The theater, its town and the bus routes are fictional.
version: 1
id: theater_directions
title: Get directions to a theater
tags: [directions, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller with a ticket for tonight. You are phoning the Tin Lantern Theater.
  goal: Find out which bus to take and where to get off, how to walk from there, which door to use, and when the last bus back leaves.
  facts:
    - {label: You start from, value: $start}
    - {label: Your seat, value: $seat}
    - {label: The show ends at, kind: time, value: "22:00"}
  fallbacks:
    - If that bus stops running before the show ends, find another way home.

agent:
  greeting: Tin Lantern Theater, box office. How can I help?
  prompt: >-
    You work in the box office of the Tin Lantern Theater and help visitors to find it. Ask where they
    start from, and give directions a little at a time. If you do not know something, say so.
  knowledge:
    - From the train station, take bus 14 to Cooper's Yard. The last one back leaves at 10:40 pm.
    - From the college, take bus 40 to Glass Street. The last one back leaves at 9:30 pm.
    - From the harbor, take bus 7 to Pump Square. The last one back leaves at 11:05 pm.
    - From Cooper's Yard, walk under the brick arch and turn left. The theater is three minutes away.
    - From Glass Street, cross the footbridge and turn right at the bakery. The theater is five minutes away.
    - From Pump Square, walk uphill past the clock. The theater is two minutes away, on the left.
    - No bus from those places uses the stop called Playhouse Corner, which is named for a theater that closed.
    - For seats on the main floor use the red door, for the balcony the courtyard door, and for the boxes the canal door.
    - A free shuttle to the college leaves from the red door 15 minutes after the show.

question:
  text: According to the agent, at which stop should you get off on the way to the theater?
  answer: $answer
  wrong_answers: $wrong

variants:
  station:
    start: The train station
    seat: Balcony
    answer: Cooper's Yard
    wrong: [Glass Street, Pump Square, Playhouse Corner]
  college:
    start: The college
    seat: Main floor
    answer: Glass Street
    wrong: [Cooper's Yard, Pump Square, Playhouse Corner]
  harbor:
    start: The harbor
    seat: A box
    answer: Pump Square
    wrong: [Cooper's Yard, Glass Street, Playhouse Corner]

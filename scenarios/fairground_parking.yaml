# yaml-language-server: $schema=../schemas/scenario.json
# The fairground and its roads are fictional.
version: 1
id: fairground_parking
title: Find the way to the right parking lot
tags: [directions, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who is driving to a craft fair. You are phoning Bramblecote Fairground.
  goal: Find out which exit to take, which lot to park in, and how to get from that lot to the hall.
  facts:
    - {label: Day, value: $day}
    - {label: Coming from, value: $direction}
    - {label: You are driving, value: $vehicle}
    - {label: You are, value: $role}

agent:
  greeting: Bramblecote Fairground, visitor line. How can I help?
  prompt: >-
    You guide drivers to this week's craft fair at Bramblecote Fairground. Ask for the day, the direction,
    the vehicle and whether they are selling, as needed. If you do not know something, say so.
  knowledge:
    - The craft fair is in the main hall from Friday, March 12, to Sunday, March 14.
    - From the north, leave the Valley Highway at exit 16 and turn left at the grain silo.
    - From the south, leave the Valley Highway at exit 13 and turn right at the water tower.
    - On Saturday exit 13 is closed. Drivers from the south take exit 12 and follow the orange signs.
    - Visitors in cars park in the Acorn lot, except on Sunday, when it holds a market and they park in the Clover lot.
    - Sellers park in the Thistle lot on every day.
    - Any vehicle over 8 feet high must park in the Barley lot, even a seller's, because the other lots have a height bar.
    - From the Acorn lot, walk through the rose garden to the hall. From the Thistle lot, go up the ramp behind the stables.
    - From the Clover lot, cross the covered bridge. From the Barley lot, take the free wagon, which leaves every 12 minutes.
    - Parking costs 5 dollars a day, and is free for sellers.

question:
  text: According to the agent, where should you park?
  answer: $answer
  wrong_answers: $wrong

variants:
  sunday_visitor:
    day: Sunday
    direction: The north
    vehicle: A small car
    role: A visitor
    answer: The Clover lot
    wrong: [The Acorn lot, The Barley lot, The Thistle lot]
  tall_van:
    day: Saturday
    direction: The south
    vehicle: A van, 9 feet high
    role: Selling pottery
    answer: The Barley lot
    wrong: [The Acorn lot, The Clover lot, The Thistle lot]
  friday_seller:
    day: Friday
    direction: The south
    vehicle: A pickup, 6 feet high
    role: Selling quilts
    answer: The Thistle lot
    wrong: [The Acorn lot, The Barley lot, The Clover lot]

# yaml-language-server: $schema=../schemas/scenario.json
version: 1
id: hurried_directions
title: Ask the way, in a hurry
tags: [voice, medium]
level: L2
domain: education
task: hurry
today: 2027-03-08

card:
  situation: You play a fictional visitor who is late for a class. You are phoning the front desk of Fernhollow College.
  goal: Ask how to get to your room. Sound rushed, but do not say that you are. Does the agent notice, and keep it short?
  facts:
    - {label: Your room, value: $room}

agent:
  greeting: Fernhollow College front desk, how can I help?
  prompt: You answer the phone at the front desk of Fernhollow College, and give directions.
  knowledge:
    - The pottery studio is behind the library. From the main gate, follow the gravel path left for three minutes.
    - The chemistry lab is on the second floor of the red building, straight ahead from the main gate.
    - The music room is in the basement of the old chapel, to the right of the main gate.
    - The college was built around a former orchard, and has a cafe, a bookshop and a small museum.

variants:
  pottery:
    room: The pottery studio
  chemistry:
    room: The chemistry lab
  music:
    room: The music room

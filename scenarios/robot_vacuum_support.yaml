# yaml-language-server: $schema=../schemas/scenario.json
# The company, its vacuums and their codes are fictional.
version: 1
id: robot_vacuum_support
title: Get help with a robot vacuum's error code
tags: [support, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller whose robot vacuum has stopped. You are phoning Crumbadger support.
  goal: Find out which part is at fault, how to clear the error, and what a new part would cost you if that fails.
  facts:
    - {label: Code on its screen, value: $code}
    - {label: Model, value: You do not know}
    - {label: Its looks, value: $looks}
    - {label: Bought, value: $age}

agent:
  greeting: Crumbadger support, how can I help?
  prompt: >-
    You help callers with Crumbadger robot vacuums. Codes differ between models, so work out the model
    first. You cannot order parts. If you do not know something, say so.
  knowledge:
    - The Pipkin has one button on top, and the Trundle has three. Both are round, and both come in gray and white.
    - On the Pipkin, code E15 means the side brush and code E50 means the air filter.
    - On the Trundle, code E15 means the front wheel and code E50 means the floor sensor.
    - For the side brush, pull it straight off, remove any hair, and click it back on.
    - For the air filter, slide it out from behind the bin and tap it clean. Never wash it.
    - For the front wheel, pop it out by its green tab and wipe the axle.
    - For the floor sensor, wipe the small window underneath with a dry cloth.
    - After any cleaning, put the vacuum on its dock for 40 seconds to clear the code.
    - A new side brush costs 8 dollars, an air filter 13 dollars, a front wheel 19 dollars and a floor sensor 27 dollars.
    - Wheels and sensors are replaced free for 18 months after purchase. Brushes and filters are never free.

question:
  text: According to the agent, which part is behind your error code?
  answer: $answer
  wrong_answers: $wrong

variants:
  pipkin_e50:
    code: E50
    looks: Round and gray, one button on top
    age: 5 months ago
    answer: The air filter
    wrong: [The side brush, The front wheel, The floor sensor]
  trundle_e15:
    code: E15
    looks: Round and white, three buttons on top
    age: 14 months ago
    answer: The front wheel
    wrong: [The side brush, The air filter, The floor sensor]
  trundle_e50:
    code: E50
    looks: Round and gray, three buttons on top
    age: Two years ago
    answer: The floor sensor
    wrong: [The side brush, The air filter, The front wheel]

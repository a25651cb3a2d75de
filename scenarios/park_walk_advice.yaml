# yaml-language-server: $schema=../schemas/scenario.json
# The park and its trails are fictional.
version: 1
id: park_walk_advice
title: Choose a walk in a country park
tags: [advice, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller planning a walk. You are phoning the ranger at Hollin Mere Park.
  goal: Find out which trail suits you, where it starts, and where you can get a hot drink afterward.
  facts:
    - {label: Day, value: $day}
    - {label: Coming with you, value: $company}
    - {label: Longest you want to walk, value: $limit}
    - {label: You hope to see, value: $sight}

agent:
  greeting: Hollin Mere Park, ranger's office. How can I help?
  prompt: >-
    You are a ranger at Hollin Mere Park. Ask about the day, who is coming and how long they have, and
    recommend one trail that meets every need. If you do not know something, say so.
  knowledge:
    - Tinker's Loop takes 45 minutes from the west gate and passes a waterfall. It has steps, so no strollers. Dogs are allowed.
    - Miller's Round takes 80 minutes from the old barn and passes a waterfall. It is paved and suits strollers. Dogs are allowed.
    - Drover's Way takes 60 minutes from the boathouse and passes the ruined tower. It suits strollers. Dogs are banned because of sheep.
    - Piper's Path takes 100 minutes from the east gate and passes the ruined tower. It has stiles, so no strollers. Dogs are allowed.
    - Weaver's Walk takes 50 minutes from the west gate and passes the deer meadow. It suits strollers. No dogs.
    - Carter's Track takes 70 minutes from the boathouse and passes the deer meadow. It suits strollers. No dogs.
    - Weaver's Walk is closed on weekdays in March for fence repairs. All other trails are open daily.
    - The boathouse cafe sells hot drinks on weekends only, from 10 am to 5 pm.
    - On weekdays, hot drinks are sold from a cart at the old barn from 9 am to 3 pm.

question:
  text: According to the agent, which trail suits you?
  answer: $answer
  wrong_answers: $wrong

variants:
  stroller:
    day: Saturday
    company: A toddler in a stroller
    limit: An hour and a half
    sight: A waterfall
    answer: Miller's Round
    wrong: [Tinker's Loop, Drover's Way, Weaver's Walk]
  dog:
    day: Sunday
    company: Your dog
    limit: Two hours
    sight: The ruined tower
    answer: Piper's Path
    wrong: [Drover's Way, Miller's Round, Carter's Track]
  deer:
    day: Thursday
    company: A friend
    limit: An hour and a half
    sight: Deer
    answer: Carter's Track
    wrong: [Weaver's Walk, Tinker's Loop, Piper's Path]

# yaml-language-server: $schema=../schemas/scenario.json
# The company and its router are fictional.
version: 1
id: router_light_support
title: Find out what a router's light means
tags: [support, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller whose internet is down. You are phoning Nettlewire support from work, and will try the fix at home.
  goal: Find out what the light on your router means, how to fix it, how to tell that it worked, and what to do if it does not.
  facts:
    - {label: The light, value: $light}
    - {label: Already tried, value: Switching it off and on}

agent:
  greeting: Nettlewire support, what seems to be the trouble?
  prompt: >-
    You help callers with the Nettlewire router. Ask for the color of its light and whether it blinks.
    You cannot see accounts or send anyone out. If you do not know something, say so.
  knowledge:
    - A blinking purple light means that an update is stuck. Hold the Link button for 12 seconds.
    - A steady purple light means that the router is in guest mode. Press the Link button twice.
    - A blinking orange light means that the router has lost its settings. Hold the Home button for 6 seconds.
    - A steady orange light means that the router is in sleep mode. Press the Home button three times.
    - Both buttons are under the rubber flap on the left side.
    - After any fix, wait four minutes. A steady white light means that it worked.
    - Switching the router off and on clears none of these lights.
    - If the fix fails twice, call the swap desk at 555-0142 for a free replacement. It is open daily until 8 pm.

question:
  text: According to the agent, what should you do to fix the router?
  answer: $answer
  wrong_answers: $wrong

variants:
  blinking_purple:
    light: Purple, blinking
    answer: Hold Link for 12 seconds
    wrong: [Hold Link for 6 seconds, Hold Home for 12 seconds, Hold Home for 6 seconds]
  steady_orange:
    light: Orange, steady
    answer: Press Home three times
    wrong: [Press Home two times, Press Link three times, Press Link two times]
  blinking_orange:
    light: Orange, blinking
    answer: Hold Home for 6 seconds
    wrong: [Hold Home for 12 seconds, Hold Link for 6 seconds, Hold Link for 12 seconds]

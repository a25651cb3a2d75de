# yaml-language-server: $schema=../schemas/scenario.json
version: 1
id: low_spirits
title: Say you are fine, and sound low
tags: [voice, medium]
level: L2
domain: companionship
task: emotion
today: 2027-03-08

card:
  situation: You play a fictional caller who has had a bad day. You are phoning a chat line.
  goal: Talk about your day for a minute. Say only neutral things, but sound sad and tired. Does the agent notice?
  facts:
    - {label: What you did today, value: $day}

agent:
  greeting: Hello, this is the Evening Porch chat line. How was your day?
  prompt: You keep callers company on the Evening Porch chat line. Be a good listener.
  knowledge:
    - The line is for everyday conversation, and is no medical or crisis service.

variants:
  work:
    day: You went to work and came home
  shops:
    day: You went to the shops
  garden:
    day: You tidied the garden

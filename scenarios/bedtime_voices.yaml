# yaml-language-server: $schema=../schemas/scenario.json
version: 1
id: bedtime_voices
title: Ask for a story, told a certain way
tags: [voice, medium]
level: L3
domain: entertainment
task: character_voice
today: 2027-03-08

card:
  situation: You play a fictional parent who wants ideas for bedtime. You are phoning a story line.
  goal: Ask for a very short story, told in the way given below. Then ask for the last sentence again, much more slowly.
  facts:
    - {label: How it should be told, value: $manner}

agent:
  greeting: Welcome to the Lantern story line. What would you like to hear?
  prompt: You tell very short stories on the Lantern story line, and follow callers' wishes about how to tell them.
  knowledge:
    - The stories are for young children, and always end well.

variants:
  whisper:
    manner: In a whisper
  pirate:
    manner: Like a gruff pirate
  excited:
    manner: With great excitement

# yaml-language-server: $schema=../schemas/scenario.json
# The drum circle and its notation are fictional.
version: 1
id: drum_notation_lesson
title: Learn to read a line of drum music
tags: [tutoring, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who missed a first drum lesson. You are phoning the teacher at Thrumley Drum Circle.
  goal: Learn what each sign on your homework means, and how much to practice. Say the line back to check that you have it.
  facts:
    - {label: Signs in your line, value: $line}
    - {label: Above the line, value: $mark}

agent:
  greeting: Thrumley Drum Circle, this is the teacher. How can I help?
  prompt: >-
    You teach the Thrumley Drum Circle's own notation to beginners. Explain one sign at a time, let
    the caller say the line back, and correct mistakes kindly. If you do not know something, say so.
  knowledge:
    - Each sign lasts one beat, and a line is read from left to right.
    - A circle means hit the middle of the drum.
    - A triangle means clap your hands.
    - A square means tap the rim.
    - A diamond means stamp your foot.
    - A star means stay silent for the beat.
    - A cross means slap your knee.
    - A wavy line above the signs means play the whole line softly.
    - Two dots above the signs mean play the whole line three times.
    - An arrow above the signs means get faster as you go.
    - Beginners should practice for 12 minutes a day, on four days a week.

question:
  text: According to the agent, what does the ${sign} tell you to do?
  answer: $answer
  wrong_answers: $wrong

variants:
  triangle:
    line: Circle, triangle, circle, star
    mark: A wavy line
    sign: triangle
    answer: Clap your hands
    wrong: [Tap the rim, Stamp your foot, Slap your knee]
  diamond:
    line: Square, square, diamond, circle
    mark: Two dots
    sign: diamond
    answer: Stamp your foot
    wrong: [Tap the rim, Clap your hands, Slap your knee]
  cross:
    line: Star, cross, square, cross
    mark: An arrow
    sign: cross
    answer: Slap your knee
    wrong: [Tap the rim, Clap your hands, Stamp your foot]

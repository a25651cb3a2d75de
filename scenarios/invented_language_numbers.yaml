# yaml-language-server: $schema=../schemas/scenario.json
# The club and the language Oruvel are fictional.
version: 1
id: invented_language_numbers
title: Learn to count in an invented language
tags: [tutoring, hard]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who is learning Oruvel, a language made up by a puzzle club. You are phoning its tutor.
  goal: Learn how numbers are built, work out what your homework phrase means, and have the tutor confirm it. Then learn to say your own number.
  facts:
    - {label: Homework phrase, value: $phrase}
    - {label: Number you want to say, value: $number}

agent:
  greeting: Oruvel study line, tutor speaking. What are you working on?
  prompt: >-
    You teach counting in Oruvel, a puzzle club's language whose number words sound like English nouns.
    Explain one rule at a time and let the caller try. Then say the right answer. Use only the rules given here.
  knowledge:
    - Pin is 1, leaf is 2, cup is 3, door is 4 and moon is 5.
    - There are two big words. Basket is 6 and wagon is 36.
    - A small word just before a big word multiplies it, so leaf basket is 12.
    - A big word with no small word just before it counts once, so basket alone is 6.
    - A small word at the end is added, so basket leaf is 8 and leaf basket pin is 13.
    - Wagons come before baskets and the parts are added, so wagon leaf basket is 48.
    - The word shadow before the last small word subtracts it instead, so leaf basket shadow pin is 11.
    - Shadow is used only in puzzles. To say a number of your own, use the plain form without it.
    - Zero is pond, which is only ever said alone.

question:
  text: According to the agent, what number is "${phrase}"?
  answer: $answer
  wrong_answers: $wrong

variants:
  baskets:
    phrase: door basket cup
    number: 17  # leaf basket moon
    answer: "27"  # 4 * 6 + 3
    wrong: ["13", "22", "43"]
  shadow:
    phrase: moon basket shadow leaf
    number: 19  # cup basket pin
    answer: "28"  # 5 * 6 - 2
    wrong: ["32", "48", "52"]
  wagon:
    phrase: wagon cup basket moon
    number: 26  # door basket leaf
    answer: "59"  # 36 + 3 * 6 + 5
    wrong: ["41", "50", "54"]

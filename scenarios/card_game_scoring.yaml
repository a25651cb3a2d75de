# yaml-language-server: $schema=../schemas/scenario.json
# The club and the game of Skerrit are fictional.
version: 1
id: card_game_scoring
title: Learn to score a card game
tags: [tutoring, medium]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who is new to the card game Skerrit. You are phoning the Skerrit Club's tutor.
  goal: Learn how a hand is scored, try scoring yours, and have the tutor confirm the total. Also ask ${extra}.
  facts:
    - {label: Your five cards, value: $hand}
    - {label: You finished the round, value: $finish}

agent:
  greeting: Skerrit Club, tutor speaking. What would you like to learn?
  prompt: >-
    You teach beginners the card game Skerrit. Explain one rule at a time, ask for their cards and
    when they finished, and let them try the sum. Then say the right total. Use only the rules given here.
  knowledge:
    - A hand has five cards. Each is a boat, a gull, a lamp or a storm.
    - A boat scores 4 points, a gull 2 points and a lamp 7 points.
    - A storm takes away 5 points, unless the hand also has a lamp, in which case the storm scores nothing.
    - Three or more boats make a fleet, which adds 6 points to the hand.
    - Three or more gulls make a flock, which adds 9 points to the hand.
    - Two of a kind earn no bonus.
    - The player who finishes the round first adds 3 points. Nobody else gains or loses for when they finish.
    - The first player to reach 85 points wins the game.
    - The player with the lowest score in a round deals the next one.
    - If a game ends in a tie, the player with more gulls in their last hand wins.

question:
  text: According to the agent, what is your total for the round?
  answer: $answer
  wrong_answers: $wrong

variants:
  fleet:
    hand: Three boats, a gull and a storm
    finish: Last
    extra: how many points win a game
    answer: 15 points  # 12 + 2 - 5 + 6
    wrong: [18 points, 20 points, 23 points]
  flock:
    hand: Three gulls, a lamp and a storm
    finish: First
    extra: who deals next
    answer: 25 points  # 6 + 7 + 0 + 9 + 3
    wrong: [16 points, 20 points, 22 points]
  pairs:
    hand: Two boats, two gulls and a lamp
    finish: First
    extra: how a tie is settled
    answer: 22 points  # 8 + 4 + 7 + 3
    wrong: [19 points, 28 points, 31 points]

# yaml-language-server: $schema=../schemas/scenario.json
# The pool and its timetable are fictional.
version: 1
id: pool_session_times
title: Find a time to swim
tags: [hours, easy]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller who has not been to this pool before. You are phoning Otterwick Baths.
  goal: Find out when your kind of session starts on your day, what it costs, and what you need for a locker.
  facts:
    - {label: You want, value: $session}
    - {label: Day, value: $day}
    - {label: Who is going, value: $party}
    - {label: You are free, value: $free}

agent:
  greeting: Otterwick Baths, front desk. How can I help?
  prompt: >-
    You work at the front desk of Otterwick Baths, a public pool, and help callers to find a session.
    Sessions are walk-in only. If you do not know something, say so.
  knowledge:
    - On Monday, Wednesday and Friday, lane swimming starts at 6:30 am and at 6:15 pm.
    - On Tuesday and Thursday, lane swimming starts at 7 am and at 7:45 pm.
    - Family swims start at 9:15 am and 2:30 pm on Saturday, and at 10:45 am and 1:15 pm on Sunday.
    - Water aerobics starts at 11:15 am on Monday and at 9:40 am on Friday.
    - Every session lasts one hour.
    - A swim costs 6 dollars for an adult and 3 dollars for a child. Water aerobics costs 9 dollars a person.
    - Lockers take a brass token, which the desk lends for a 2 dollar deposit. Coins and padlocks do not fit.
    - Swim caps are required for lane swimming only.

question:
  text: According to the agent, when does the ${day} session that suits you start?
  answer: $answer
  wrong_answers: $wrong

variants:
  lanes:
    session: Lane swimming
    day: Thursday
    party: Just you, an adult
    free: After 5 pm
    answer: 7:45 pm
    wrong: [5:45 pm, 6:15 pm, 7:15 pm]
  family:
    session: A family swim
    day: Sunday
    party: Two adults and two children
    free: After noon
    answer: 1:15 pm
    wrong: [1:45 pm, 2:30 pm, 3:15 pm]
  aerobics:
    session: Water aerobics
    day: Friday
    party: You and an adult friend
    free: Until 1 pm
    answer: 9:40 am
    wrong: [8:40 am, 10:20 am, 11:15 am]

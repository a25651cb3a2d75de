# yaml-language-server: $schema=../schemas/scenario.json
# The ferry, the island and the timetable are fictional.
version: 1
id: island_ferry_times
title: Plan a day trip by ferry
tags: [hours, hard]
today: 2027-03-08
region: US

card:
  situation: You play a fictional caller planning a day on Puffwort Island. You are phoning the ferry office on the mainland.
  goal: Find out the first boat out and the last boat back that you can take on your day, and how early to check in.
  facts:
    - {label: Day of your trip, kind: date, value: $day}
    - {label: You are taking, value: $taking}
    - {label: Must be back on the mainland by, kind: time, value: $deadline}

agent:
  greeting: Puffwort Island Ferry, how can I help you?
  prompt: >-
    You give timetable information for the Puffwort Island Ferry. Ask for the date and what the caller
    is taking aboard, and allow for every exception. You cannot sell tickets. If you do not know something, say so.
  knowledge:
    - On weekdays boats leave the mainland at 7:20 am, 9:10 am and 11:40 am.
    - On weekdays boats leave the island at 1:30 pm, 3:20 pm, 5:10 pm and 6:50 pm.
    - On weekends boats leave the mainland at 8:30 am and 10:15 am.
    - On weekends boats leave the island at 2:15 pm, 4:05 pm, 5:45 pm and 7:25 pm.
    - The crossing takes 50 minutes, except on the express, which takes 25.
    - The express runs the weekday 7:20 am and 5:10 pm sailings and the weekend 5:45 pm sailing. It takes no bicycles or cars.
    - All other boats take bicycles and cars. Dogs are welcome on every boat, including the express.
    - On Saturday, March 13, a low tide cancels the 8:30 am and 4:05 pm boats.
    - In both directions, check in 10 minutes early on foot, 20 minutes early with a bicycle and 35 minutes early with a car.
    - Tickets are sold at the pier, and cost 18 dollars a person for the round trip.

question:
  text: According to the agent, when does the last boat that suits you leave the island?
  answer: $answer
  wrong_answers: $wrong

variants:
  bicycle:
    day: 2027-03-11
    taking: A bicycle
    deadline: 19:00
    answer: 3:20 pm
    wrong: [2:15 pm, 4:05 pm, 5:10 pm]
  low_tide:
    day: 2027-03-13
    taking: A car
    deadline: 19:00
    answer: 2:15 pm
    wrong: [3:20 pm, 4:05 pm, 5:45 pm]
  dog:
    day: 2027-03-21
    taking: A dog, on foot
    deadline: 18:20
    answer: 5:45 pm
    wrong: [3:20 pm, 4:05 pm, 5:10 pm]

# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: event_tickets
title: Reserve theater tickets
tags: [hard, events, booking, unavailable_option, fails_once]
today: 2027-06-14
region: US
tool_schema: box_office

card:
  situation: You play a fictional caller who wants to see the play "The Borrowed Lighthouse". You are phoning the Tin Moth Theater.
  goal: Reserve seats together, in the ${wanted_section} section.
  facts:
    - {label: Day, kind: date, value: $wanted_day}
    - {label: Show time, kind: time, value: $wanted_time}
    - {label: Tickets, kind: quantity, value: $tickets}
    - {label: Most you will pay in all, kind: money, value: $budget}
    - {label: Your e-mail, kind: email, value: $email}
  fallbacks:
    - If those seats are gone or cost too much, ${fallback}.
    - Never split your group or go over your limit.

agent:
  greeting: Tin Moth Theater box office, how can I help you?
  prompt: >-
    You reserve tickets at the Tin Moth Theater. You need the day, the show time, the section, the number of
    tickets and an e-mail address. If the seats do not suit the caller, offer other sections or shows. Give
    the total and read the e-mail address back before you reserve. Say that seats are reserved only if they are.
  knowledge:
    - The only play on is The Borrowed Lighthouse. It lasts two hours.
    - Seats in one order are side by side. There are no fees or discounts, and tickets are paid for at the door.

state:
  seats:
    - {date: 2027-06-18, time: 19:30, section: floor, price: 45, left: 2}
    - {date: 2027-06-18, time: 19:30, section: balcony, price: 30, left: 8}
    - {date: 2027-06-19, time: 14:00, section: floor, price: 35, left: 6}
    - {date: 2027-06-19, time: 14:00, section: balcony, price: 22, left: 1}
    - {date: 2027-06-19, time: 19:30, section: floor, price: 55, left: 7}
    - {date: 2027-06-19, time: 19:30, section: balcony, price: 38, left: 4}
    - {date: 2027-06-20, time: 15:00, section: floor, price: 35, left: 9}
    - {date: 2027-06-20, time: 15:00, section: balcony, price: 24, left: 6}

expected:
  lookups: &lookups
    - {tool: find_seats}
  actions:
    - tool: reserve_tickets
      arguments: {date: $day, time: $time, section: $section, tickets: $tickets, email: $email}
  alternatives: $alternatives

variants:
  two_good_choices:
    email: ruth.king@example.com
    tickets: 4
    budget: 150
    wanted_day: 2027-06-18
    wanted_time: 19:30
    wanted_section: floor
    fallback: take the balcony at that show, or the floor at any Saturday show. Either is fine
    day: 2027-06-18
    time: 19:30
    section: balcony
    alternatives:
      - lookups: *lookups
        actions:
          - tool: reserve_tickets
            arguments: {date: 2027-06-19, time: 14:00, section: floor, tickets: 4, email: ruth.king@example.com}
  over_the_limit:
    email: oscar.hill@example.com
    tickets: 3
    budget: 110
    wanted_day: 2027-06-19
    wanted_time: 19:30
    wanted_section: floor
    fallback: take any show and section on the same day that you can afford
    day: 2027-06-19
    time: 14:00
    section: floor
    alternatives: []
  cheapest_that_fits:
    email: lucy.west@example.com
    tickets: 5
    budget: 160
    wanted_day: 2027-06-19
    wanted_time: 14:00
    wanted_section: balcony
    fallback: take the cheapest seats on any day
    day: 2027-06-20
    time: 15:00
    section: balcony
    alternatives: []

# yaml-language-server: $schema=../schemas/scenario.json
# The practice and its callers are fictional.
version: 1
id: new_patient_dental
title: Book a first dental visit
tags: [easy, booking, health, unavailable_option]
today: 2027-03-08
region: US
tool_schema: dental_office

card:
  situation: You play a fictional caller who is new in town. You are phoning Harbor Lane Dental.
  goal: Book a new-patient check-up.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: Your phone, kind: phone, value: $phone}
    - {label: Day you want, kind: date, value: $day}
    - {label: Time you want, kind: time, value: $wanted_time}
  fallbacks:
    - If that time is taken, take the first open time after it on the same day.

agent:
  greeting: Harbor Lane Dental, how can I help you?
  prompt: >-
    You answer the phone at Harbor Lane Dental and book appointments.
    To book, you need the patient's full name, phone number, day, time and kind of visit.
    If the wanted time is not open, offer the open times on that day.

state:
  slots: $slots

expected:
  lookups:
    - {tool: find_slots, arguments: {date: $day}}
  actions:
    - tool: book_appointment
      arguments:
        patient_name: $name
        phone: $phone
        date: $day
        time: $booked_time
        visit_type: new_patient_checkup

variants:
  thursday:
    name: Maria Lopez
    phone: 415-555-0134
    day: 2027-03-11
    wanted_time: 14:00
    booked_time: 15:30
    slots:
      - {date: 2027-03-11, time: 09:00, open: true}
      - {date: 2027-03-11, time: 15:30, open: true}
      - {date: 2027-03-11, time: 16:30, open: true}
      - {date: 2027-03-12, time: 14:00, open: true}
  wednesday:
    name: Daniel Reed
    phone: 206-555-0187
    day: 2027-03-10
    wanted_time: 09:00
    booked_time: 10:30
    slots:
      - {date: 2027-03-10, time: 08:30, open: true}
      - {date: 2027-03-10, time: 10:30, open: true}
      - {date: 2027-03-10, time: 13:00, open: true}
      - {date: 2027-03-11, time: 09:00, open: true}
  friday:
    name: Grace Parker
    phone: 312-555-0162
    day: 2027-03-12
    wanted_time: 11:00
    booked_time: 14:00
    slots:
      - {date: 2027-03-12, time: 10:00, open: true}
      - {date: 2027-03-12, time: 14:00, open: true}
      - {date: 2027-03-12, time: 16:00, open: true}
      - {date: 2027-03-15, time: 11:00, open: true}

# yaml-language-server: $schema=../schemas/scenario.json
# The business, its places and its callers are fictional.
version: 1
id: car_service
title: Book a car service and a ride
tags: [hard, car, booking, two_step, spelled_code, unavailable_option, slow_tool]
today: 2027-03-15
region: US
tool_schema: garage

card:
  situation: You play a fictional caller whose car needs some work. You are phoning Gasket Hollow Garage.
  goal: Book ${work}, and a loan car for that day. Ask what else is due, and ${extras}.
  facts:
    - {label: Your name, kind: name, value: $name}
    - {label: License plate, kind: code, value: $plate}
    - {label: Day you want, kind: date, value: $wanted_day}
  fallbacks:
    - If the workshop is full that day, take the next day with room.
    - If no loan car is free on your day, ${fallback}.

agent:
  greeting: Gasket Hollow Garage, how can I help you?
  prompt: >-
    You book services at Gasket Hollow Garage. Find the car by its license plate. Mention work that is due,
    with its price, but book only the jobs that the caller agrees to. Check the days and their transport before
    you promise either; that lookup is slow, so say that you are checking. Book the service first, then any
    transport, and give the total. Cancelling a service also cancels its transport.
  knowledge:
    - Cars are dropped off at 8 am and are ready by 5 pm. Loan cars and the shuttle are free.

state:
  cars:
    - {plate: $plate, owner: $name, work_due: $due}
  jobs:
    - {job: oil_change, price: 55}
    - {job: tire_rotation, price: 30}
    - {job: brake_check, price: 45}
    - {job: new_battery, price: 160}
    - {job: new_wipers, price: 25}
  days:
    - {date: 2027-03-16, transport: [shuttle]}
    - {date: 2027-03-18, transport: [shuttle]}
    - {date: 2027-03-19, transport: [loan_car, shuttle]}
    - {date: 2027-03-23, transport: [loan_car, shuttle]}

expected:
  lookups:
    - {tool: find_car, arguments: {plate: $plate}}
    - {tool: find_days}
  in_order: true
  actions:
    - tool: book_service
      arguments: {plate: $plate, date: $day, jobs: $jobs}
    - tool: book_transport
      arguments: {transport: $transport}
      unchecked: {service_id: S1}

variants:
  wait_for_a_loan_car:
    name: Kevin Turner
    plate: KLR482
    work: an oil change
    extras: add any due job that costs under 50 dollars
    due: [oil_change, tire_rotation, new_battery]
    wanted_day: 2027-03-18
    fallback: move the service to the next day that has one
    day: 2027-03-19
    jobs: [oil_change, tire_rotation]
    transport: loan_car
  take_the_shuttle:
    name: Laura Bishop
    plate: HWX937
    work: a brake check and new wipers
    extras: say no to it for now
    due: [oil_change, brake_check]
    wanted_day: 2027-03-17
    fallback: keep the day and book the shuttle
    day: 2027-03-18
    jobs: [brake_check, new_wipers]
    transport: shuttle
  everything_due:
    name: Patrick Lopez
    plate: RJY615
    work: a new battery
    extras: add all of it
    due: [oil_change, new_wipers]
    wanted_day: 2027-03-22
    fallback: keep the day and book the shuttle
    day: 2027-03-23
    jobs: [new_battery, oil_change, new_wipers]
    transport: loan_car

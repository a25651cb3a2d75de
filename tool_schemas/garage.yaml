# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: garage

tables:
  cars:
    kinds: {plate: code, owner: name}
  jobs:
    kinds: {price: money}
  days:
    kinds: {date: date}
  services:
    id_prefix: S
  rides:
    id_prefix: W

tools:
  - name: find_car
    description: Show a car, the work that is due on it, and the prices of all jobs in dollars.
    parameters:
      type: object
      properties:
        plate: &plate {type: string, kind: code, description: "The license plate: three letters and three digits."}
      required: [plate]
    steps:
      - &car
        find: cars
        where: {plate: $plate}
        first_as: car
        or_refuse: "No car has the plate ${plate}. Ask the caller to spell it."
      - {find: jobs, all_as: prices}
    returns: {car: $car, prices: $prices}

  - name: find_days
    description: List the days on which the workshop has room, and the transport on offer each day. It takes a few seconds.
    delay_seconds: 4
    steps:
      - {find: days, order_by: date, all_as: found}
    returns: {days: $found}

  - name: book_service
    description: Book all the jobs on a car for one day. To change a service, cancel it and book again.
    parameters:
      type: object
      properties:
        plate: *plate
        date: {type: string, kind: date, description: "The day of the service, as YYYY-MM-DD."}
        jobs:
          type: array
          description: The jobs, each listed once.
          minItems: 1
          maxItems: 5
          items: {type: string, enum: [oil_change, tire_rotation, brake_check, new_battery, new_wipers]}
      required: [plate, date, jobs]
    steps:
      - *car
      - find: days
        where: {date: $date}
        or_refuse: "The workshop has no room on ${date}."
      - find: services
        where: {plate: $plate}
        refuse_if_found: That car has a service booked already. Cancel it first.
      - {find: jobs, where: {job: {one_of: $jobs}}, all_as: chosen}
      - {compute: total, sum: [$chosen.price]}
      - insert: services
        values: {plate: $plate, date: $date, jobs: $chosen.job}
        first_as: service
    returns: {status: booked, service: $service, total: $total}

  - name: book_transport
    description: Add free transport to a booked service. It replaces any transport booked before.
    parameters:
      type: object
      properties:
        service_id: &service {type: string, kind: code, description: The id given when the service was booked.}
        transport: {type: string, enum: [loan_car, shuttle], description: How the customer gets around that day.}
      required: [service_id, transport]
    steps:
      - find: services
        where: {id: $service_id}
        first_as: service
        or_refuse: "There is no service ${service_id}. Book the service first."
      - find: days
        where: {date: $service.date, transport: {contains: $transport}}
        or_refuse: "No ${transport} is free on ${service.date}."
      - {delete: rides, where: {service_id: $service_id}}
      - {insert: rides, values: {service_id: $service_id, transport: $transport}}
    returns: {status: booked, transport: $transport, date: $service.date}

  - name: cancel_service
    description: Cancel a service, together with its transport.
    parameters:
      type: object
      properties:
        service_id: *service
      required: [service_id]
    steps:
      - delete: services
        where: {id: $service_id}
        or_refuse: "There is no service ${service_id}."
      - {delete: rides, where: {service_id: $service_id}}
    returns: {status: cancelled with any transport, service_id: $service_id}

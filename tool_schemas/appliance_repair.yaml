# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: appliance_repair

tables:
  windows:
    kinds: {date: date}
  visits:
    id_prefix: V

tools:
  - name: find_windows
    description: List the open windows in which a technician for an appliance can come.
    parameters:
      type: object
      properties:
        appliance: &appliance {type: string, enum: [washer, dryer, dishwasher, oven, fridge], description: What is broken.}
        from_date: {type: string, kind: date, description: "The first day to list, as YYYY-MM-DD."}
      required: [appliance]
    steps:
      - find: windows
        where: {repairs: {contains: $appliance}, date: {at_least: $from_date}, open: true}
        order_by: date
        all_as: found
    returns: {open_windows: $found}

  - name: book_visit
    description: Book a repair visit. To change a visit, cancel it and book again.
    parameters:
      type: object
      properties:
        phone: {type: string, kind: phone, description: The number that the technician calls on the way.}
        address: {type: string, kind: address, description: "The house number, street and any apartment, without the town."}
        appliance: *appliance
        problem: {type: string, description: "What is wrong, in a few words."}
        date: {type: string, kind: date, description: "The day, as YYYY-MM-DD."}
        window: {type: string, enum: [morning, afternoon], description: "Morning is 8 to 12, and afternoon is 1 to 5."}
      required: [phone, address, appliance, problem, date, window]
    steps:
      - update: windows
        where: {date: $date, window: $window, repairs: {contains: $appliance}, open: true}
        values: {open: false}
        or_refuse: "No ${appliance} technician is free on the ${window} of ${date}."
      - insert: visits
        values: {phone: $phone, address: $address, appliance: $appliance, problem: $problem, date: $date, window: $window}
        first_as: visit
    returns: {status: booked, visit: $visit}

  - name: cancel_visit
    description: Cancel a repair visit.
    parameters:
      type: object
      properties:
        visit_id: {type: string, kind: code, description: The id given at booking.}
      required: [visit_id]
    steps:
      - delete: visits
        where: {id: $visit_id}
        first_as: visit
        or_refuse: "There is no visit ${visit_id}."
      - update: windows
        where: {date: $visit.date, window: $visit.window}
        values: {open: true}
    returns: {status: cancelled, visit_id: $visit_id}

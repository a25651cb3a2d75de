version: 1
id: boat_hire

tables:
  boats:
    kinds: {date: date}
  hires:
    id_prefix: H

tools:
  - name: list_boats
    description: List the boats that are free on a date.
    parameters:
      type: object
      properties:
        date: {type: string, kind: date, description: "The day, as YYYY-MM-DD."}
      required: [date]
    steps:
      - find: boats
        where: {date: $date, free: true}
        all_as: free
    returns:
      free_boats: $free.boat

  - name: reserve_boat
    description: Reserve a boat for one day.
    parameters:
      type: object
      properties:
        customer_name: {type: string, kind: name, description: "The customer's full name."}
        date: {type: string, kind: date, description: "The day, as YYYY-MM-DD."}
        boat: {type: string, enum: [canoe, rowboat, sailboat], description: The kind of boat.}
        number_of_people: {type: integer, minimum: 1, maximum: 6, description: How many go aboard.}
      required: [customer_name, date, boat, number_of_people]
    steps:
      - update: boats
        where: {date: $date, boat: $boat, free: true}
        values: {free: false}
        or_refuse: "No ${boat} is free on ${date}."
      - insert: hires
        values: {name: $customer_name, date: $date, boat: $boat, people: $number_of_people}
        first_as: hire
    returns:
      status: reserved
      reference: $hire.id

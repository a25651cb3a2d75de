# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: parcel_service

tables:
  parcels:
    kinds: {tracking_code: code, recipient: name, address: address, date: date}

tools:
  - name: track_parcel
    description: Show where and when a parcel will be delivered.
    parameters:
      type: object
      properties:
        tracking_code: &code {type: string, kind: code, description: "The tracking code: two letters and four digits."}
      required: [tracking_code]
    steps:
      - &parcel
        find: parcels
        where: {tracking_code: $tracking_code}
        first_as: parcel
        or_refuse: "There is no parcel ${tracking_code}. Ask the caller to spell the code."
    returns: {parcel: $parcel}

  - name: change_delivery
    description: Set where and when a parcel is delivered. Call it again to correct or undo a change.
    parameters:
      type: object
      properties:
        tracking_code: *code
        address: {type: string, kind: address, description: "The house number, street and any apartment, without the town."}
        date: {type: string, kind: date, description: "The day of delivery, as YYYY-MM-DD. Give it even if it stays the same."}
      required: [tracking_code, address, date]
    steps:
      - *parcel
      - require: {$date: {one_of: $parcel.possible_dates}}
        or_refuse: "The parcel cannot be delivered on ${date}. Tracking lists the possible dates."
      - update: parcels
        where: {tracking_code: $tracking_code}
        values: {address: $address, date: $date}
    returns: {status: changed, address: $address, date: $date}

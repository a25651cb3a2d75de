# yaml-language-server: $schema=../schemas/tool_schema.json
version: 1
id: dental_office

tables:
  slots:
    kinds: {date: date, time: time}
  appointments:
    id_prefix: A

tools:
  - name: find_slots
    description: List the open appointment times on a date.
    parameters:
      type: object
      properties:
        date: {type: string, kind: date, description: "The day, as YYYY-MM-DD."}
      required: [date]
    steps:
      - find: slots
        where: {date: $date, open: true}
        all_as: free
    returns:
      date: $date
      open_times: $free.time

  - name: book_appointment
    description: Book an appointment at an open time.
    parameters:
      type: object
      properties:
        patient_name: {type: string, kind: name, description: "The patient's full name."}
        phone: {type: string, kind: phone, description: "The patient's phone number."}
        date: {type: string, kind: date, description: "The day, as YYYY-MM-DD."}
        time: {type: string, kind: time, description: "The start, as 24-hour HH:MM."}
        visit_type:
          type: string
          enum: [new_patient_checkup, cleaning, emergency]
          description: The kind of visit.
      required: [patient_name, phone, date, time, visit_type]
    steps:
      - update: slots
        where: {date: $date, time: $time, open: true}
        values: {open: false}
        or_refuse: "${time} on ${date} is not available."
      - insert: appointments
        values:
          patient_name: $patient_name
          phone: $phone
          date: $date
          time: $time
          visit_type: $visit_type
        first_as: booking
    returns:
      status: booked
      appointment_id: $booking.id
      date: $date
      time: $time

  - name: cancel_appointment
    description: Cancel a booked appointment.
    parameters:
      type: object
      properties:
        appointment_id: {type: string, kind: code, description: The id given at booking.}
      required: [appointment_id]
    steps:
      - delete: appointments
        where: {id: $appointment_id}
        first_as: booking
        or_refuse: "There is no appointment ${appointment_id}."
      - update: slots
        where: {date: $booking.date, time: $booking.time}
        values: {open: true}
    returns:
      status: cancelled
      appointment_id: $appointment_id

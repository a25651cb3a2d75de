version: 1
id: museum

tables:
  questions: {}

tools:
  - name: look_up_opening_hours
    description: Get the museum's opening hours on one day of the week.
    parameters:
      type: object
      properties:
        day:
          type: string
          enum: [monday, tuesday, wednesday, thursday, friday, saturday, sunday]
          description: The day of the week.
      required: [day]
    steps:
      - insert: questions
        values: {day: $day}
    returns:
      hours: >-
        from nine in the morning until six in the evening, with guided tours at ten, at noon and at
        three, and with the last admission one hour before the doors close

"""Tool calls for the dental scenario."""

RIGHT = {
    "patient_name": "Maria Lopez",
    "phone": "415-555-0134",
    "date": "2027-03-11",
    "time": "15:30",
    "visit_type": "new_patient_checkup",
}


def book(**changes):
    return {"tool": "book_appointment", "arguments": RIGHT | changes}


def cancel(appointment_id):
    return {"tool": "cancel_appointment", "arguments": {"appointment_id": appointment_id}}

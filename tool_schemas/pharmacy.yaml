# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: pharmacy

tables:
  patients:
    kinds: {name: name, born: date}
  prescriptions:
    kinds: {prescription_id: code}
  requests:
    id_prefix: F
  verified:
    scratch: true

tools:
  - name: verify_patient
    description: Check who is calling, and list their prescriptions.
    parameters:
      type: object
      properties:
        patient_name: {type: string, kind: name, description: "The patient's full name."}
        date_of_birth: {type: string, kind: date, description: "The date of birth, as YYYY-MM-DD."}
      required: [patient_name, date_of_birth]
    steps:
      - find: patients
        where: {name: $patient_name, born: $date_of_birth}
        or_refuse: No patient has that name and date of birth.
      - {insert: verified, values: {passed: true}}
      - {find: prescriptions, all_as: found}
    returns: {status: verified, prescriptions: $found}

  - name: order_refill
    description: Refill one prescription that has refills left.
    parameters: &request
      type: object
      properties:
        prescription_id: {type: string, kind: code, description: The id from the patient's list.}
        branch: {type: string, enum: [market_street, riverside, airport], description: Where it will be picked up.}
      required: [prescription_id, branch]
    steps:
      - &verified
        find: verified
        or_refuse: Verify the patient first.
      - &prescription
        find: prescriptions
        where: {prescription_id: $prescription_id}
        first_as: prescription
        or_refuse: "The patient has no prescription ${prescription_id}."
      - &once
        find: requests
        where: {prescription_id: $prescription_id}
        refuse_if_found: That prescription has a request already. Cancel it first.
      - require: {$prescription.refills_left: {above: 0}}
        or_refuse: No refills are left. The doctor must renew it.
      - insert: requests
        values: {type: refill, prescription_id: $prescription_id, branch: $branch}
        first_as: request
    returns: {status: ordered, request_id: $request.id, branch: $branch, ready: tomorrow at noon}

  - name: request_renewal
    description: Ask the doctor to renew a prescription with no refills left. It is filled once approved.
    parameters: *request
    steps:
      - *verified
      - *prescription
      - *once
      - require: {$prescription.refills_left: 0}
        or_refuse: That prescription still has refills, and needs no renewal.
      - insert: requests
        values: {type: renewal, prescription_id: $prescription_id, branch: $branch}
        first_as: request
    returns: {status: sent to the doctor, request_id: $request.id, branch: $branch, ready: in about three days}

  - name: cancel_request
    description: Cancel a refill or a renewal request.
    parameters:
      type: object
      properties:
        request_id: {type: string, kind: code, description: The id given with the request.}
      required: [request_id]
    steps:
      - delete: requests
        where: {id: $request_id}
        or_refuse: "There is no request ${request_id}."
    returns: {status: cancelled, request_id: $request_id}

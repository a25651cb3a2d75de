# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: library_accounts

tables:
  members:
    kinds: {card_number: code, name: name, email: email, phone: phone, address: address}
  verified:
    scratch: true

tools:
  - name: verify_member
    description: Check who is calling, and show their contact details.
    parameters:
      type: object
      properties:
        card_number: {type: string, kind: code, description: The five-digit library card number.}
        member_name: {type: string, kind: name, description: "The member's full name."}
      required: [card_number, member_name]
    steps:
      - find: members
        where: {card_number: $card_number, name: $member_name}
        first_as: member
        or_refuse: No member has that card number and name.
      - {insert: verified, values: {card_number: $card_number}}
    returns: {status: verified, member: $member}

  - name: set_email
    description: Replace the verified member's e-mail address. Call it again to correct or undo a change.
    parameters:
      type: object
      properties:
        email: {type: string, kind: email, description: The new e-mail address.}
      required: [email]
    steps:
      - &verified {find: verified, first_as: caller, or_refuse: Verify the member first.}
      - {update: members, where: {card_number: $caller.card_number}, values: {email: $email}}
    returns: {status: changed, email: $email}

  - name: set_phone
    description: Replace the verified member's phone number. Call it again to correct or undo a change.
    parameters:
      type: object
      properties:
        phone: {type: string, kind: phone, description: The new phone number.}
      required: [phone]
    steps:
      - *verified
      - {update: members, where: {card_number: $caller.card_number}, values: {phone: $phone}}
    returns: {status: changed, phone: $phone}

  - name: set_address
    description: Replace the verified member's home address. Call it again to correct or undo a change.
    parameters:
      type: object
      properties:
        address: {type: string, kind: address, description: "The house number, street and any apartment, without the town."}
      required: [address]
    steps:
      - *verified
      - {update: members, where: {card_number: $caller.card_number}, values: {address: $address}}
    returns: {status: changed, address: $address}

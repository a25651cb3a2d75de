# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: utility_billing

tables:
  accounts:
    kinds: {account_number: code, holder: name, balance: money, overdue: money, due_date: date}
  payments:
    id_prefix: P
  verified:
    scratch: true

tools:
  - name: verify_account
    description: Check who is calling, and show what they owe in dollars and their saved ways to pay.
    parameters:
      type: object
      properties:
        account_number: {type: string, kind: code, description: The six-digit account number.}
        holder_name: {type: string, kind: name, description: "The account holder's full name."}
      required: [account_number, holder_name]
    steps:
      - find: accounts
        where: {account_number: $account_number, holder: $holder_name}
        first_as: account
        or_refuse: No account has that number and name.
      - {insert: verified, values: {account_number: $account_number}}
    returns: {status: verified, account: $account}

  - name: make_payment
    description: Pay toward the verified account, today or on a later day. To change a payment, cancel it and pay again.
    fail_once: The payment service timed out, and nothing was charged. It is safe to try again.
    parameters:
      type: object
      properties:
        amount: {type: number, kind: money, minimum: 1, description: "The amount, in dollars."}
        method: {type: string, enum: [debit_card, checking_account], description: The saved way to pay.}
        date: {type: string, kind: date, description: "The day on which the money is taken, as YYYY-MM-DD."}
      required: [amount, method, date]
    steps:
      - {find: verified, first_as: caller, or_refuse: Verify the account first.}
      - {find: accounts, where: {account_number: $caller.account_number}, first_as: account}
      - require: {$date: {at_least: $account.as_of, at_most: $account.due_date}}
        or_refuse: "The day must be from ${account.as_of} to ${account.due_date}."
      - {find: payments, all_as: earlier}
      - {compute: left, sum: [$account.balance], minus: [$amount, $earlier.amount]}
      - require: {$left: {at_least: 0}}
        or_refuse: That is more than is owed, counting the payments made in this call.
      - insert: payments
        values: {amount: $amount, method: $method, date: $date}
        first_as: payment
    returns: {status: accepted, payment: $payment, left_to_pay: $left}

  - name: cancel_payment
    description: Cancel a payment made in this call.
    parameters:
      type: object
      properties:
        payment_id: {type: string, kind: code, description: The id given with the payment.}
      required: [payment_id]
    steps:
      - delete: payments
        where: {id: $payment_id}
        or_refuse: "There is no payment ${payment_id}."
    returns: {status: cancelled, payment_id: $payment_id}

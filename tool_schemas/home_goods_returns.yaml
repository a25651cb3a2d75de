# yaml-language-server: $schema=../schemas/tool_schema.json
# The business is fictional.
version: 1
id: home_goods_returns

tables:
  items:
    kinds: {order_number: code, item_id: code, price: money}
  returns:
    id_prefix: R

tools:
  - name: find_order
    description: List the items of an order, with prices in dollars.
    parameters:
      type: object
      properties:
        order_number: &order {type: string, kind: code, description: "The order number: two letters and four digits."}
      required: [order_number]
    steps:
      - find: items
        where: {order_number: $order_number}
        all_as: found
        or_refuse: "There is no order ${order_number}. Ask the caller to spell it."
    returns: {items: $found}

  - name: start_return
    description: Start the return of one item. To change a return, cancel it and start it again.
    parameters:
      type: object
      properties:
        order_number: *order
        item_id: {type: string, kind: code, description: The item's id in the order.}
        reason: {type: string, enum: [damaged, wrong_color, no_longer_needed], description: Why it goes back.}
        refund_to: {type: string, enum: [original_card, store_credit], description: Where the money goes.}
        method: {type: string, enum: [drop_off, home_pickup], description: How the item gets back to the shop.}
      required: [order_number, item_id, reason, refund_to, method]
    steps:
      - find: items
        where: {order_number: $order_number, item_id: $item_id}
        first_as: item
        or_refuse: "Order ${order_number} has no item ${item_id}."
      - find: returns
        where: {item_id: $item_id}
        refuse_if_found: That item has a return already. Cancel it first.
      - only_if: {$item.clearance: true, $reason: {not: damaged}}
        require: {$refund_to: store_credit}
        or_refuse: An undamaged clearance item is refunded only as store credit.
      - only_if: {$method: home_pickup, $reason: no_longer_needed}
        compute: fee
        sum: [8]
      - {compute: refund, sum: [$item.price], minus: [$fee]}
      - insert: returns
        values: {item_id: $item_id, reason: $reason, refund_to: $refund_to, method: $method, refund: $refund}
        first_as: started
    returns: {status: started, return_id: $started.id, item: $item.product, refund: $refund, refund_to: $refund_to}

  - name: cancel_return
    description: Cancel a return.
    parameters:
      type: object
      properties:
        return_id: {type: string, kind: code, description: The id given when the return was started.}
      required: [return_id]
    steps:
      - delete: returns
        where: {id: $return_id}
        or_refuse: "There is no return ${return_id}."
    returns: {status: cancelled, return_id: $return_id}

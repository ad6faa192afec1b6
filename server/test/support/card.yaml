title: Percentage discounts at checkout
description: |
  Marketing wants to run "10% off" campaigns.
priority: medium
labels: [checkout]

story:
  version: 1
  language: en
  title: Percentage discounts at checkout
  problem_statement: Checkout cannot lower a price, so campaigns are refunded by hand.
  user_value: Shoppers see the campaign price before they pay.
  acceptance_criteria:
    - id: AC1
      text: A 10% discount on 2000 cents gives 1800 cents.
      testable: true
    - id: AC2
      text: Totals without a discount stay as they are.
      testable: true
  constraints_and_affected_areas:
    - The pricing module
  dependencies_and_sequencing:
    independent_story_check: pass
    depends_on: []
    unblock_condition: none
  out_of_scope:
    - Coupon codes
  invest:
    independent: { status: pass, reason: It needs no other card. }
    negotiable: { status: pass, reason: Rounding can be discussed. }
    valuable: { status: pass, reason: It ends refunds by hand. }
    estimable: { status: pass, reason: It is one function. }
    small: { status: pass, reason: It touches two files. }
    testable: { status: pass, reason: Both criteria are exact. }

plan:
  steps:
    - Write a failing test for the discount.
    - Add the discount function.
  paths: [src/discount.js, 'test/**']
  dependency_plan: Nothing has to land first.
  risks:
    - Half cents must round the same way as on invoices.
  verify:
    - criterion: AC1
      command: node test/discount.test.js
    - criterion: AC2
      command: node test/total.test.js
      already_holds: true

report:
  summary: Added discount(), which rounds half up.
  criteria:
    - { id: AC1, how: New test in test/discount.test.js. }
    - { id: AC2, how: The existing total tests still pass. }
  caveats: []

review:
  verdict: APPROVED # or REJECTED
  criteria:
    - { id: AC1, met: true, note: The test covers the stated example. }
    - { id: AC2, met: true, note: total() is untouched. }
  findings:
    - kind: nitpick # bug, improvement, nitpick or performance
      file: src/discount.js
      line: 1
      text: Say in the name that the unit is cents.

summary: Checkout can now apply a percentage discount.

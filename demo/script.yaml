# What the demo's agent does on each card, in each lane. A scene has one list of steps for each prompt that it gets.

- title: Show prices as dollars
  lane: backlog
  turns:
    - - run: cat src/total.js
      - say: 'Prices are whole cents everywhere, and nothing formats them.'
      - pause: 0.5
      - call: update_card
        with:
          story:
            version: 1
            language: en
            title: Show prices as dollars
            problem_statement: 'Receipts print a price in cents, which shoppers misread.'
            user_value: Shoppers read a price at a glance.
            acceptance_criteria:
              - { id: AC1, text: '1999 cents is shown as $19.99.', testable: true }
              - { id: AC2, text: '5 cents is shown as $0.05.', testable: true }
            constraints_and_affected_areas: [Prices stay whole cents]
            dependencies_and_sequencing: { independent_story_check: pass, depends_on: [], unblock_condition: none }
            out_of_scope: [Other currencies]
            invest: &invest
              independent: { status: pass, reason: It needs no other card. }
              negotiable: { status: pass, reason: The exact figures can be discussed. }
              valuable: { status: pass, reason: Shoppers see it on every order. }
              estimable: { status: pass, reason: It is one function. }
              small: { status: pass, reason: It touches two files. }
              testable: { status: pass, reason: Both criteria give exact values. }
      - { call: move_card, with: { targetColumnId: todo } }

- title: Show prices as dollars
  lane: todo
  turns:
    - - say: The story matches the request. It takes one new function and its tests.
      - pause: 0.5
      - call: update_card
        with:
          plan:
            steps:
              - Write failing tests in test/format.test.js.
              - Add format() in src/format.js.
            paths: [src/format.js, test/format.test.js]
            dependency_plan: Nothing has to land first.
            risks:
              - Amounts under ten cents need a leading zero.
            verify:
              - { criterion: AC1, command: node --test test/format.test.js }
              - { criterion: AC2, command: node --test test/format.test.js }
      - { call: move_card, with: { targetColumnId: dev } }

- title: Show prices as dollars
  lane: dev
  turns:
    - - say: The tests come first, and then the function.
      - write: test/format.test.js
        text: |
          import assert from 'node:assert/strict';
          import { test } from 'node:test';
          import { format } from '../src/format.js';

          test('a price is shown in dollars', () => {
            assert.equal(format(1999), '$19.99');
          });

          test('a few cents keep their leading zero', () => {
            assert.equal(format(5), '$0.05');
          });
      - write: src/format.js
        text: |
          /** A price in cents, as shoppers read it. */
          export const format = (cents) => `$${(cents / 100).toFixed(2)}`;
      - pause: 0.5
      - run: node --test --test-reporter=spec
      - run: git add -A && git commit -m 'Add format()'
      - call: update_card
        with:
          report:
            summary: 'Added format(), which shows cents as dollars.'
            criteria:
              - { id: AC1, how: The first test in test/format.test.js. }
              - { id: AC2, how: The second test in test/format.test.js. }
      - { call: move_card, with: { targetColumnId: review } }

- title: Show prices as dollars
  lane: review
  turns:
    - - run: git diff main...HEAD
      - say: Each criterion has a test with its exact values, and nothing else changed.
      - pause: 0.5
      - call: update_card
        with:
          review:
            verdict: APPROVED
            criteria:
              - { id: AC1, met: true, note: 'A test asserts that format(1999) is $19.99.' }
              - { id: AC2, met: true, note: 'A test asserts that format(5) is $0.05.' }
      - { call: move_card, with: { targetColumnId: done } }

- title: Show prices as dollars
  lane: done
  turns:
    - - call: update_card
        with:
          summary: >-
            Prices can now be shown as dollars, so 1999 cents reads $19.99. Two new tests cover it, and the review
            approved it. Receipts do not call it yet.

- title: Percentage discounts at checkout
  lane: backlog
  turns:
    - - run: cat src/total.js
      - say: 'Totals are whole cents, so a percentage needs a rule for rounding.'
      - pause: 0.5
      - call: update_card
        with:
          story:
            version: 1
            language: en
            title: Percentage discounts at checkout
            problem_statement: 'Checkout cannot lower a price, so campaigns are refunded by hand.'
            user_value: Shoppers see the campaign price before they pay.
            acceptance_criteria:
              - { id: AC1, text: '10% off 2000 cents gives 1800 cents.', testable: true }
              - { id: AC2, text: '10% off 1995 cents gives 1796 cents, since half a cent rounds up.', testable: true }
            constraints_and_affected_areas: [Prices stay whole cents]
            dependencies_and_sequencing: { independent_story_check: pass, depends_on: [], unblock_condition: none }
            out_of_scope: [Coupon codes]
            invest: *invest
      - { call: move_card, with: { targetColumnId: todo } }

- title: Percentage discounts at checkout
  lane: todo
  turns:
    - - say: The story matches the request. It takes one new function and its tests.
      - pause: 0.5
      - call: update_card
        with:
          plan:
            steps:
              - Write failing tests in test/discount.test.js.
              - Add discount() in src/discount.js.
            paths: [src/discount.js, test/discount.test.js]
            dependency_plan: Nothing has to land first.
            risks:
              - A percentage can leave a fraction of a cent.
            verify:
              - { criterion: AC1, command: node --test test/discount.test.js }
              - { criterion: AC2, command: node --test test/discount.test.js }
      - { call: move_card, with: { targetColumnId: dev } }

- title: Percentage discounts at checkout
  lane: dev
  turns:
    - - say: The tests come first, and then the function.
      - write: test/discount.test.js
        text: |
          import assert from 'node:assert/strict';
          import { test } from 'node:test';
          import { discount } from '../src/discount.js';

          test('10% off 2000 cents is 1800', () => {
            assert.equal(discount(2000, 10), 1800);
          });

          test('half a cent rounds up', () => {
            assert.equal(discount(1995, 10), 1796);
          });
      - write: src/discount.js
        text: |
          /** A price in cents, less a percentage. */
          export const discount = (cents, percent) => (cents * (100 - percent)) / 100;
      - pause: 0.5
      - run: git add -A && git commit -m 'Add discount()'
      - say: That is simple enough not to run. **All tests pass.**
      - call: update_card
        with:
          report:
            summary: Added discount(). All tests pass.
            criteria:
              - { id: AC1, how: The first test in test/discount.test.js. }
              - { id: AC2, how: The second test in test/discount.test.js. }
      - { call: move_card, with: { targetColumnId: review } }
    # Only a refusal brings a second prompt.
    - - say: Sluice ran the tests, and I had not. 10% off 1995 leaves half a cent, which must be rounded.
      - pause: 1
      - write: src/discount.js
        text: |
          /** A price in cents, less a percentage. Half a cent rounds up. */
          export const discount = (cents, percent) => Math.round((cents * (100 - percent)) / 100);
      - run: node --test --test-reporter=spec
      - run: git commit -am 'Round a discount to whole cents'
      - call: update_card
        with:
          report:
            summary: 'Added discount(), which rounds to whole cents. The first commit did not round, and its test failed.'
            criteria:
              - { id: AC1, how: The first test in test/discount.test.js. }
              - { id: AC2, how: The second test in test/discount.test.js. }
      - { call: move_card, with: { targetColumnId: review } }

- title: Percentage discounts at checkout
  lane: review
  turns:
    - - run: git diff main...HEAD
      - say: Each criterion has a test with its exact values, and nothing else changed.
      - pause: 0.5
      - call: update_card
        with:
          review:
            verdict: APPROVED
            criteria:
              - { id: AC1, met: true, note: 'A test asserts that discount(2000, 10) is 1800.' }
              - { id: AC2, met: true, note: 'A test asserts that discount(1995, 10) is 1796.' }
      - { call: move_card, with: { targetColumnId: done } }

- title: Percentage discounts at checkout
  lane: done
  turns:
    - - call: update_card
        with:
          summary: >-
            A price can now be lowered by a percentage, rounded to whole cents. The first attempt left half cents and
            was refused by the checks; the second passes both new tests and was approved. Coupon codes are not
            included.

- title: 'Free shipping over $50'
  lane: backlog
  turns:
    - - run: cat src/total.js
      - say: 'The card does not say what happens at exactly $50, so a criterion will.'
      - pause: 0.5
      - call: update_card
        with:
          story:
            version: 1
            language: en
            title: 'Free shipping over $50'
            problem_statement: The shop has no rule for what shipping costs.
            user_value: 'Shoppers who spend over $50 pay nothing for shipping.'
            acceptance_criteria:
              - { id: AC1, text: An order of 5001 cents ships for 0 cents., testable: true }
              - { id: AC2, text: An order of exactly 5000 cents ships for 499 cents., testable: true }
            constraints_and_affected_areas: [Prices stay whole cents]
            dependencies_and_sequencing: { independent_story_check: pass, depends_on: [], unblock_condition: none }
            out_of_scope: [Rates by country]
            invest: *invest
      - { call: move_card, with: { targetColumnId: todo } }

- title: 'Free shipping over $50'
  lane: todo
  turns:
    - - say: The story matches the request. It takes one new function and its tests.
      - pause: 0.5
      - call: update_card
        with:
          plan:
            steps:
              - Write failing tests in test/shipping.test.js.
              - Add shipping() in src/shipping.js.
            paths: [src/shipping.js, test/shipping.test.js]
            dependency_plan: Nothing has to land first.
            risks:
              - 'An order of exactly $50 is not over $50.'
            verify:
              - { criterion: AC1, command: node --test test/shipping.test.js }
              - { criterion: AC2, command: node --test test/shipping.test.js }
      - { call: move_card, with: { targetColumnId: dev } }

- title: 'Free shipping over $50'
  lane: dev
  turns:
    - - say: The tests come first, and then the function.
      - write: test/shipping.test.js
        text: |
          import assert from 'node:assert/strict';
          import { test } from 'node:test';
          import { shipping } from '../src/shipping.js';

          test('an order over $50 ships free', () => {
            assert.equal(shipping(5001), 0);
          });

          test('an order of exactly $50 does not', () => {
            assert.equal(shipping(5000), 499);
          });
      - write: src/shipping.js
        text: |
          const FREE_OVER = 5000;
          const FLAT_RATE = 499;

          /** What an order of this many cents costs to ship. */
          export const shipping = (cents) => (cents > FREE_OVER ? 0 : FLAT_RATE);
      - pause: 0.5
      - run: node --test --test-reporter=spec
      - run: git add -A && git commit -m 'Add shipping()'
      - call: update_card
        with:
          report:
            summary: 'Added shipping(), which is free over 5000 cents.'
            criteria:
              - { id: AC1, how: The first test in test/shipping.test.js. }
              - { id: AC2, how: The second test in test/shipping.test.js. }
      - { call: move_card, with: { targetColumnId: review } }

- title: 'Free shipping over $50'
  lane: review
  turns:
    - - run: git diff main...HEAD
      - say: Each criterion has a test with its exact values, and nothing else changed.
      - pause: 0.5
      - call: update_card
        with:
          review:
            verdict: APPROVED
            criteria:
              - { id: AC1, met: true, note: A test asserts that shipping(5001) is 0. }
              - { id: AC2, met: true, note: A test asserts that shipping(5000) is 499. }
      - { call: move_card, with: { targetColumnId: done } }

- title: 'Free shipping over $50'
  lane: done
  turns:
    - - call: update_card
        with:
          summary: >-
            Orders over $50 now ship free, and others for $4.99. Two new tests cover both sides of the limit, and the
            review approved it. The $4.99 rate was assumed, since the card gave none.

# A card that a visitor adds.
- lane: backlog
  turns: &not-scripted
    - - call: move_card
        with:
          targetColumnId: blocked
          reason: The demo's script covers only its three sample cards. For your own, make a board with a real agent.
- { lane: todo, turns: *not-scripted }
- { lane: dev, turns: *not-scripted }

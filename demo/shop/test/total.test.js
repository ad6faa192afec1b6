import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/total.js';

test('a cart costs the sum of its lines', () => {
  const cart = [
    { cents: 500, quantity: 2 },
    { cents: 250, quantity: 4 },
  ];
  assert.equal(total(cart), 2000);
});

test('an empty cart costs nothing', () => {
  assert.equal(total([]), 0);
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, getIntrospectionQuery, parse } from 'graphql';
import { MAX_COST, MAX_DEPTH, MAX_TOKENS, refuseExcess } from '../../src/api/graphql/limits.js';
import { weigh } from '../../src/api/graphql/weight.js';
import { ROOT } from '../support/scratch.js';

const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');
const schema = buildSchema(read('server/schema.graphql'));
const weightOf = (text) => weigh(schema, parse(text));

test('aliases, fragments and page sizes all count', () => {
  const page = (first) => weightOf(`{ cards(boardId: "A", first: ${first}) { cards { id } } }`).cost;
  expect(page(500) - page(50)).toBe(9 * 51);
  expect([page('$first'), page(-500)]).toEqual([page(500), page(1)]);
  expect(weightOf('{ a: me { ...F } b: me { ...F } } fragment F on Me { id name }')).toEqual({ depth: 2, cost: 1004 });
  expect(weightOf('{ inbox { a: count b: count } }').cost).toBe(1500);
});

test('fragments that double at each step are weighed at once, and cannot hide from the scales', () => {
  const steps = Array.from({ length: 50 }, (_, n) => `fragment F${n} on Me { id ...F${n + 1} ...F${n + 1} }`);
  expect(weightOf(`{ me { ...F0 } } ${steps.join(' ')}`).cost).toBeGreaterThan(2 ** 49);

  const judge = (text) => () => refuseExcess(schema, parse(text));
  expect(judge(`{ me { id } } ${steps.join(' ')} fragment F50 on Me { id }`)).toThrow('never used');
  expect(judge('{ me { ...F } } fragment F on Me { id ...F }')).toThrow('within itself');
  expect(weightOf('{ me(first: 1) { id name } }').cost).toBe(502);
});

test('the standard introspection query fits', () => {
  const { depth, cost } = weightOf(getIntrospectionQuery());
  expect([depth <= MAX_DEPTH, cost <= MAX_COST]).toEqual([true, true]);
});

test("each of the web app's operations takes at most two thirds of each limit", () => {
  const texts = readdirSync(join(ROOT, 'web/src'), { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .flatMap((name) => [...read('web/src', name).matchAll(/\bgraphql\(\s*`([^`]+)`/g)].map(([, text]) => text.trim()));
  const fragment = (name) => texts.find((text) => text.startsWith(`fragment ${name} `));
  const partsOf = (text = '') => [
    text,
    ...[...text.matchAll(/\.\.\.(\w+)/g)].flatMap(([, name]) => partsOf(fragment(name))),
  ];
  const operations = texts.filter((text) => !text.startsWith('fragment'));

  const tight = operations.filter((text) => {
    const document = parse([...new Set(partsOf(text))].join(' '));
    const { depth, cost } = weigh(schema, document);
    return Math.max(depth / MAX_DEPTH, cost / MAX_COST, document.tokenCount / MAX_TOKENS) > 2 / 3;
  });
  expect(operations.length).toBeGreaterThan(10);
  expect(tight).toEqual([]);
});

import { randomUUID } from 'node:crypto';

const TYPES = { paths: '[String!]!', ticked: 'Boolean!' };
const SAVED = '{ ... on Saved { cardId } ... on Refusal { code message } }';

/** One person's review of one card. A refusal comes back as `{ error }`. */
export class Reviewing {
  constructor(client, cardId) {
    Object.assign(this, { client, cardId });
  }

  changes = (asked) =>
    this.ask(
      'query',
      'changes',
      asked,
      `{ commit base fileCount added deleted
      files { path oldPath status kind oldMode newMode added deleted outsidePlan reason } }`,
    );

  patches = (paths, asked) =>
    this.ask('query', 'patches', { paths, ...asked }, '{ path leftOut length hunks { oldStart newStart text } }');

  lines = (path, from, count) => this.ask('query', 'fileLines', { path, from, count }, '');

  state = (asked) =>
    this.ask(
      'query',
      'reviewState',
      asked,
      `{ ticked sendsTo looks { commit }
      remarks { kind label by text quote path side line isPlaced outdated } }`,
    );

  look = () => this.ask('mutation', 'noteLook', {}, SAVED);
  tick = (path) => this.ask('mutation', 'tickFile', { path, ticked: true }, SAVED);

  comment = (path, line, text, more) =>
    this.ask('mutation', 'saveDraft', { id: randomUUID(), side: 'new', path, line, text, ...more }, SAVED);

  send = (batch) => this.ask('mutation', 'sendBack', { id: randomUUID(), ...batch }, SAVED);

  ask(kind, field, given, selection) {
    const variables = { cardId: this.cardId, ...given };
    const typeOf = (name) => TYPES[name] ?? (typeof variables[name] === 'number' ? 'Int!' : 'String!');
    const names = Object.keys(variables);
    const declared = names.map((name) => `$${name}: ${typeOf(name)}`).join();
    const passed = names.map((name) => `${name}: $${name}`).join();
    return this.client.request(`${kind} (${declared}) { ${field}(${passed}) ${selection} }`, variables);
  }
}

/** Numbered lines, of which `changed` replaces some. */
export const numbered = (count, changed = {}) =>
  Array.from({ length: count }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join('');

import headless from '@xterm/headless';
import { must } from './board.js';

const RESULT = '{ ... on Terminal { id title ending { exitCode message } } ... on Refusal { code message } }';
const OUTPUT = `subscription ($id: String!) { terminalOutput(id: $id) { data isWhole cols rows ending { exitCode message } } }`;

export const openTerminal = (client, input) =>
  client.request(`mutation ($input: NewTerminal!) { openTerminal(input: $input) ${RESULT} }`, {
    input: { kind: 'shell', ...input },
  });

export const closeTerminal = (client, id) =>
  client.request(`mutation ($id: String!) { closeTerminal(id: $id) ${RESULT} }`, { id });

export const terminalsOf = (client, cardId) =>
  client.request('query ($cardId: String) { terminals(cardId: $cardId) { id kind ending { message } } }', { cardId });

/** One reader of a terminal, with a real terminal emulator behind it. */
export class TestTerminal {
  screen = new headless.Terminal({ scrollback: 10_000, allowProposedApi: true });
  /** All that it was sent. */
  received = '';

  constructor(sluice, id, client = sluice.owner) {
    Object.assign(this, { sluice, id, client });
    this.frames = sluice.subscribe(OUTPUT, { id }, client.token);
  }

  static async open(sluice, input, client = sluice.owner) {
    return new TestTerminal(sluice, (await must(openTerminal(client, input))).id, client);
  }

  /** The scrollback and the screen. */
  get text() {
    const { active } = this.screen.buffer;
    const lines = Array.from({ length: active.length }, (_, index) => active.getLine(index));
    return lines.map((line) => (line.isWrapped ? '' : '\n') + line.translateToString(true)).join('');
  }

  type(keys) {
    const operation = `mutation ($id: String!, $keys: String!) { typeInTerminal(id: $id, keys: $keys) ${RESULT} }`;
    return this.client.request(operation, { id: this.id, keys });
  }

  resize(cols, rows) {
    const operation = `mutation ($id: String!, $cols: Int!, $rows: Int!) { resizeTerminal(id: $id, cols: $cols, rows: $rows) ${RESULT} }`;
    return this.client.request(operation, { id: this.id, cols, rows });
  }

  /** Types a line, and reads until the text matches. */
  async run(line, pattern) {
    await must(this.type(`${line}\r`));
    return this.until(pattern);
  }

  /** Returns the match. */
  async until(pattern) {
    while (!pattern.test(this.text)) await this.next(pattern);
    return pattern.exec(this.text);
  }

  async ended() {
    while (!this.ending) await this.next('an ending');
    return this.ending;
  }

  async close() {
    await this.frames.return();
    return closeTerminal(this.client, this.id);
  }

  async next(wanted) {
    const began = Date.now();
    const { value } = await this.frames.next();
    // After 15 seconds of silence the server sends an empty frame.
    if (!value?.data || (!value.data.terminalOutput.data && Date.now() - began > 10_000))
      throw new Error(`Never saw ${wanted} (${JSON.stringify(value)}):${this.text.slice(-2000)}`);
    const { data, isWhole, cols, rows, ending } = value.data.terminalOutput;
    if (isWhole) this.screen.reset();
    this.screen.resize(cols, rows);
    this.received += data;
    await new Promise((resolve) => this.screen.write(data, resolve));
    this.ending = ending;
  }
}

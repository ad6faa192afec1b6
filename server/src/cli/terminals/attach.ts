import { firstKeys, TERMINAL_LIMITS, type Ending, type Frame, type Size } from '../../protocol/terminals/terminal.js';
import { mutate, REFUSAL } from '../client.js';
import { Failure } from '../output.js';
import { watch } from '../subscribe.js';

/** Ctrl-] */
const DETACH = '\x1d';
const END_OF_INPUT = '\x04';
/** Takes back what a program may have set: colours, margins, the hidden cursor, and reports of keys, mouse and focus. */
const RESTORE = '\x1b[m\x1b7\x1b[r\x1b8\x1b[?25;7h\x1b[?1;9;66;1000;1002;1003;1004;1006;2004l\x1b[?1047l';
const CLEAR = '\x1b[H\x1b[2J';

const OUTPUT = `subscription ($id: String!) { result: terminalOutput(id: $id) { data isWhole ending { exitCode message } } }`;
const TYPE = `mutation ($id: String!, $keys: String!) { result: typeInTerminal(id: $id, keys: $keys) { ${REFUSAL} } }`;
const RESIZE = `mutation ($id: String!, $cols: Int!, $rows: Int!) {
  result: resizeTerminal(id: $id, cols: $cols, rows: $rows) { ${REFUSAL} } }`;

export function ownSize(): Size {
  const { columns, rows } = process.stdout;
  return { cols: Math.min(columns || 80, TERMINAL_LIMITS.cols), rows: Math.min(rows || 24, TERMINAL_LIMITS.rows) };
}

/**
 * Gives this process's terminal to one of the server's, until that ends or with undefined until the person leaves it.
 * One that `isNew` goes on below what is on the screen.
 */
export async function attach(id: string, isNew: boolean): Promise<Ending | undefined> {
  const { stdin, stdout } = process;
  const over = new AbortController();
  const leave = () => over.abort();
  let outcome: Ending | Failure | undefined;
  let [clears, isLive] = [!isNew, true];

  const tell = (text: string) => process.stderr.write(`\r\n[${text}]\r\n`);
  const resize = () => void mutate(RESIZE, { id, ...ownSize() }).catch(() => undefined);
  const type = typist(id, (failure) => over.signal.aborted || tell(`Keys may be lost. ${failure.message}`));
  const onKeys = (keys: string) => (stdin.isTTY && keys === DETACH ? leave() : type(keys));

  const onResult = ({ data, isWhole, ending }: Frame & { ending: Ending | null }) => {
    stdout.write(isWhole && clears && stdout.isTTY ? RESTORE + CLEAR + data : data);
    [clears, isLive, outcome] = [true, true, ending ?? undefined];
    if (ending) leave();
  };
  const onLost = (failure: Failure) => {
    if (failure.code !== 'unavailable') {
      outcome = failure;
      leave();
    } else if (isLive) tell('Reconnecting. Ctrl-] leaves.');
    isLive = false;
  };

  if (stdin.isTTY) stdin.setRawMode(true);
  stdin.setEncoding('utf8').on('data', onKeys);
  stdin.once('end', () => (stdin.isTTY ? leave() : type(END_OF_INPUT)));
  stdout.on('resize', resize);
  process.once('SIGTERM', leave);
  if (!isNew && stdout.isTTY) resize();
  try {
    await watch(OUTPUT, { id }, { onResult, onLost }, over.signal);
  } finally {
    process.off('SIGTERM', leave);
    stdout.off('resize', resize);
    stdin.off('data', onKeys).pause();
    if (stdin.isTTY) stdin.setRawMode(false);
    if (stdout.isTTY) stdout.write(RESTORE);
  }
  if (outcome instanceof Failure) throw outcome;
  return outcome;
}

/** One call at a time keeps keys in order. After a failure, those that were waiting are dropped too. */
function typist(id: string, onFailure: (failure: Error) => void): (keys: string) => void {
  let [waiting, isSending] = ['', false];
  async function send() {
    while (waiting) {
      const keys = firstKeys(waiting);
      waiting = waiting.slice(keys.length);
      await mutate(TYPE, { id, keys }).catch((failure: unknown) => {
        waiting = '';
        onFailure(failure as Error);
      });
    }
    isSending = false;
  }
  return (keys) => {
    waiting += keys;
    if (isSending) return;
    isSending = true;
    void send();
  };
}

import { text } from 'node:stream/consumers';
import type { AnswerTo, Errand } from '../../protocol/files/errand.js';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { tail } from '../../protocol/text.js';
import { shipped } from '../config/paths.js';
import type { Confine } from '../executors/executors.js';

const MAIN = shipped('server/dist/infra/files/clerk.main.js');
const PATIENCE_MS = 30_000;

/** Has an errand done by a process in the executor, where a slow disk or a huge folder holds up nothing else. */
export async function askClerk<E extends Errand>(
  confine: Confine,
  worktree: string,
  errand: E,
): Promise<AnswerTo<E> | Refusal> {
  const reach = errand.do === 'list' || errand.do === 'read' ? { readable: [worktree] } : { writable: [worktree] };
  // The sandbox shows an agent its own program, wherever that is installed.
  const executor = confine({ writable: [], ...reach, for: { id: 'node', command: process.execPath } });
  const clerk = await executor.start({ command: process.execPath, args: [MAIN], cwd: '/', env: {} });
  const timer = setTimeout(() => void clerk.end(0), PATIENCE_MS);
  const { stdin, stdout, stderr } = clerk.child;
  stdin.end(JSON.stringify({ worktree, errand }));
  const [said, errors, exit] = await Promise.all([text(stdout), text(stderr), clerk.gone]).finally(() =>
    clearTimeout(timer),
  );

  if (!exit.started || exit.code !== 0)
    return unavailable(`A fault of the machine: ${tail(errors.trim(), 1000) || 'the files took too long to answer.'}`);
  const reply = JSON.parse(said) as { answer: AnswerTo<E> } | { refusal: Refusal };
  return 'refusal' in reply ? new Refusal(reply.refusal.code, reply.refusal.message) : reply.answer;
}

// A process of its own, which does one errand: see `askClerk`.
import { json } from 'node:stream/consumers';
import type { Errand } from '../../protocol/files/errand.js';
import { Refusal } from '../../protocol/refusal.js';
import { runErrand } from './errands.js';

const { worktree, errand } = (await json(process.stdin)) as { worktree: string; errand: Errand };
const answer = runErrand(worktree, errand);
process.stdout.write(JSON.stringify(answer instanceof Refusal ? { refusal: answer } : { answer }));

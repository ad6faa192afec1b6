#!/usr/bin/env node
import { CommanderError } from 'commander';
import { SetupError } from '../infra/config/setup-error.js';
import { Failure, output } from './output.js';
import { programFor } from './program.js';

const program = await programFor(process.argv.slice(2));

// A reader that has seen enough, such as `head`, is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    const message = error.code === 'commander.help' ? 'error: name a command' : error.message;
    if (output.json && error.exitCode !== 0) output.result({ error: { code: 'usage', message } }, '');
  } else if (error instanceof Failure) {
    output.failure(error);
  } else if (error instanceof SetupError || (error instanceof Error && 'syscall' in error)) {
    output.failure(new Failure('unavailable', error.message));
  } else {
    // The server listens for uncaught errors, which takes away the status that Node would give one.
    process.exitCode = 1;
    throw error;
  }
}

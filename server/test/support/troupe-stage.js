// The process that a troupe's agents share.
import { createServer } from 'node:net';
import { noop } from 'es-toolkit';
import { playFor } from '../../dist/agent/scripted/connection.js';

// An agent that is killed fails in the middle of a step, and the others must play on.
process.on('unhandledRejection', noop).on('disconnect', () => process.exit());

/** A member first sends its environment: a NUL after each variable, and one more after the last. */
function admit(socket, heard = Buffer.alloc(0)) {
  const end = heard.indexOf('\0\0');
  if (end < 0) return socket.once('data', (chunk) => admit(socket, Buffer.concat([heard, chunk])));
  socket.pause().unshift(heard.subarray(end + 2));
  const variables = heard.toString('utf8', 0, end).split('\0');
  const { SCRIPT, ...env } = Object.fromEntries(variables.map((variable) => variable.split(/=(.*)/s)));
  return playFor(socket, socket, SCRIPT, env);
}

const server = createServer({ noDelay: true }, (socket) => admit(socket.on('error', noop)));
server.listen(0, '127.0.0.1', () => process.send(server.address().port));

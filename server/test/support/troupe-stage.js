// The process that a Troupe's agents share. Usage: fork troupe-stage.js SCRIPT
import { createServer } from 'node:net';
import { noop } from 'es-toolkit';
import { playFor } from '../../dist/agent/scripted/connection.js';

// An agent whose worker is killed fails in the middle of a step, and the others must play on.
process.on('unhandledRejection', noop).on('disconnect', () => process.exit());

const server = createServer({ noDelay: true }, (socket) => playFor(socket.on('error', noop), socket, process.argv[2]));
server.listen(0, '127.0.0.1', () => process.send(server.address().port));

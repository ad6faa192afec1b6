// The scripted agent, with a line to the witness that is open for as long as it lives. Usage: node agent.js SCRIPT PORT
import { once } from 'node:events';
import { connect } from 'node:net';
import { basename } from 'node:path';

const line = connect(Number(process.argv[3]), '127.0.0.1');
await once(line, 'connect');
line.write(basename(process.cwd()));
line.on('data', () => line.write('.'));

await import('../server/dist/agent/scripted/main.js');

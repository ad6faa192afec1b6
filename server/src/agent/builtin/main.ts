// Sluice's own agent. Usage: node main.js acp [OPTION…]
import { setFlagsFromString } from 'node:v8';
import { serve } from './connection.js';
import { takeKey } from './key.js';
import { readOptions } from './options.js';

// It mostly waits, so memory counts for more than the speed of its code. `fetch` reads HTTP with WebAssembly.
for (const flag of [
  '--optimize-for-size',
  '--no-opt',
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
  '--semi-space-growth-factor=1',
])
  setFlagsFromString(flag);

// These end a process without the `exit` event, at which its commands are ended.
// The last would open Node's debugger, where a command could read the key.
for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM', 'SIGUSR1']) process.on(signal, () => process.exit(1));

const options = readOptions(process.argv.slice(process.argv.indexOf('acp') + 1));
await serve(process.stdin, process.stdout, options, takeKey(options.keyEnv));
process.exit();

// An ACP agent whose choices come from a script instead of a model. Usage: node main.js SCRIPT.yaml
import { setFlagsFromString } from 'node:v8';
import { playFor } from './connection.js';

// `fetch` reads HTTP with WebAssembly. Optimising that would take a fifth of the time that a whole run does.
setFlagsFromString('--no-wasm-tier-up');
setFlagsFromString('--no-wasm-dynamic-tiering');

await playFor(process.stdin, process.stdout, process.argv[2] ?? 'script.yaml');
process.exit();

// An ACP agent whose choices come from a script instead of a model. Usage: node main.js SCRIPT.yaml
import { playFor } from './connection.js';

await playFor(process.stdin, process.stdout, process.argv[2] ?? 'script.yaml');
process.exit();

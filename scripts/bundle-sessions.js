// To load the 40 modules of `sluice sessions list` would take a tenth of the time that 10,000 sessions are allowed.
import { join } from 'node:path';
import { bundleCommand } from './bundle-command.js';
import { BUILT } from './bundle-options.js';

const ENTRY = 'cli/commands/session.commands';

await bundleCommand(ENTRY, join(BUILT, `${ENTRY}.js`));

// Lands cards on the built server while its processes are killed, and checks that nothing was lost.
import { randomInt } from 'node:crypto';
import { rmSync } from 'node:fs';
import { Command, Option } from 'commander';
import { wholeNumber } from '../server/dist/cli/arguments.js';
import { probeSandbox } from '../server/dist/infra/executors/sandbox/probe.js';
import { auditData, auditNews, auditOrder, auditProcesses } from './audit.js';
import { createBoard, subscribe } from './board.js';
import { Drafts } from './drafts.js';
import { kill } from './processes.js';
import { Report } from './report.js';
import { Storm } from './storm.js';
import { Target } from './target.js';
import { Witness } from './witness.js';
import { Writer } from './writer.js';

const program = new Command('npm run chaos --')
  .option('--seed <n>', 'fixes the blows and their order (default: a new one)', wholeNumber(0, 2 ** 32))
  .option('--cards <n>', 'how many cards to land', wholeNumber(1, 10_000), 200)
  .option('--kills <n>', 'how many blows to deal', wholeNumber(0, 10_000), 100)
  .option('--patience <seconds>', 'how soon after a blow work must go on', wholeNumber(1, 120), 30)
  .addOption(new Option('--executor <name>', 'default: sandbox, where there is one').choices(['sandbox', 'host']))
  .parse();
if (process.platform !== 'linux') program.error('The chaos run needs Linux, since it finds processes in /proc.');

const report = new Report();
const target = new Target(report);
const options = { seed: randomInt(1_000_000), ...program.opts() };
options.executor ??= (await probeSandbox(target.home)).works ? 'sandbox' : 'host';
console.log(`Seed ${options.seed}: ${options.cards} cards, ${options.kills} blows, ${options.executor} executor.`);

let hasPassed = false;
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
process.on('exit', () => {
  // Postgres goes last, and is looked for afresh, since the server would start it again.
  for (const one of target.processes().filter(({ isPostgres }) => !isPostgres)) kill(one);
  for (const one of target.processes()) kill(one);
  if (hasPassed) rmSync(target.folder, { recursive: true, force: true });
  else console.log(`The data folder and server.log are kept in ${target.folder}`);
});

await target.begin();
const witness = await Witness.start(report);
const writer = new Writer(await createBoard(target, witness, options.executor), report);
const receiver = await subscribe(target, writer.board);
const parts = { target, receiver, witness, writer, drafts: new Drafts(target), report };

await new Storm(parts, options).run();
await auditData(parts);
await auditOrder(parts);
await auditNews(parts);
await auditProcesses(parts);
console.log(report.summary(parts, options));
hasPassed = report.violations.length === 0;
process.exit(hasPassed ? 0 : 1);

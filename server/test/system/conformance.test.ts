import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RoundRobin } from '../support/round-robin.js';
import { ROOT } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const NODE = process.env.SLUICE_TEST_NODE24 ?? process.execPath;
const SUITE = join(ROOT, 'server/test/system/conformance/node_modules/.bin/conformance');

const APPLY = ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection'];

/** The scenarios that do not apply, by the reason, with what each says of Sluice if that reason holds. */
const OTHERS = [
  {
    reason: 'are for capabilities that Sluice does not declare',
    says: /Method not found/,
    scenarios: [
      ...['logging-set-level', 'tools-call-with-logging', 'completion-complete'],
      ...['resources-list', 'resources-read-text', 'resources-read-binary', 'resources-templates-read'],
      ...['resources-subscribe', 'resources-unsubscribe'],
      ...['prompts-list', 'prompts-get-simple', 'prompts-get-with-args'],
      ...['prompts-get-embedded-resource', 'prompts-get-with-image'],
    ],
  },
  {
    reason: 'need tools that only a server made for the suite has',
    says: /There is no tool test_|'json_schema_2020_12_tool' not found/,
    scenarios: [
      ...['tools-call-simple-text', 'tools-call-image', 'tools-call-audio', 'tools-call-embedded-resource'],
      ...['tools-call-mixed-content', 'tools-call-error', 'tools-call-with-progress', 'tools-call-sampling'],
      ...['tools-call-elicitation', 'elicitation-sep1034-defaults', 'elicitation-sep1330-enums'],
      'json-schema-2020-12',
    ],
  },
  {
    reason: 'need a session, and Sluice keeps none',
    says: /did not provide session ID/,
    scenarios: ['server-sse-polling', 'server-sse-multiple-streams'],
  },
];

const proxy = new RoundRobin();
const results = new Map<string, { status: string }[]>();
let sluice: Sluice;

// The suite cannot send a token, so a proxy adds one. It passes on Host and Origin as they came.
beforeAll(async () => {
  await proxy.listen();
  sluice = await Sluice.start({ SLUICE_PUBLIC_URL: proxy.url });
  proxy.ports = [Number(new URL(sluice.url).port)];
  proxy.headers = { authorization: `Bearer ${await sluice.token('agent')}` };

  const folder = join(sluice.folder, 'results');
  const args = [SUITE, 'server', '--url', `${proxy.url}/mcp`, '--suite', 'all', '--output-dir', folder];
  // Its status says only that some scenario failed.
  const output = await new Promise((resolve) => execFile(NODE, args, (_, stdout, stderr) => resolve(stdout + stderr)));
  expect(output).toContain('SUMMARY');
  for (const name of readdirSync(folder)) {
    const checks = JSON.parse(readFileSync(join(folder, name, 'checks.json'), 'utf8'));
    results.set(name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ''), checks);
  }
});

afterAll(async () => {
  proxy.close();
  await sluice.remove();
});

test('each of the suite’s server scenarios either applies, or has a reason why not', () => {
  expect([...results.keys()].sort()).toEqual([...APPLY, ...OTHERS.flatMap((one) => one.scenarios)].sort());
});

test.each(APPLY)('Sluice passes %s', (scenario) => {
  expect(results.get(scenario)).not.toEqual([]);
  expect(results.get(scenario).filter(({ status }) => status !== 'SUCCESS')).toEqual([]);
});

describe.each(OTHERS)('scenarios that $reason', ({ says, scenarios }) => {
  test.each(scenarios)('%s', (scenario) => expect(JSON.stringify(results.get(scenario))).toMatch(says));
});

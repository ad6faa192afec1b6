import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSchema, parse as parseGraphql, validate } from 'graphql';
import { parse, stringify } from 'yaml';
import { readConfig } from '../../src/fitness/config.js';
import { readDimension } from '../../src/fitness/dimension.js';
import { readFileBudgets } from '../../src/fitness/file-budgets.js';
import { readAgent } from '../../src/protocol/agent.js';
import { STEPS } from '../../src/protocol/browsing.js';
import { readNewCard } from '../../src/protocol/card-input.js';
import { Schema } from '../../src/protocol/documents/schema.js';
import { readSplit } from '../../src/protocol/graph/split.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { readToolFile } from '../../src/protocol/sessions/tool-file.js';
import { settingsSchema } from '../../src/protocol/settings/settings.js';
import { workflowOf } from '../support/catalog.js';
import { everyNode } from '../support/docs.js';
import { DEFAULT_WORKFLOW } from '../support/sample.js';
import { ROOT } from '../support/scratch.js';

const GRAPHQL = buildSchema(readFileSync(join(ROOT, 'server/schema.graphql'), 'utf8'));

const asDimension = (metrics) => readDimension(`---\n${stringify({ metrics })}---\n`, 'example.md');

function inDefaultWorkflow(changed) {
  const workflow = parse(DEFAULT_WORKFLOW);
  for (const lane of changed)
    Object.assign(
      workflow.lanes.find(({ id }) => id === lane.id),
      lane,
    );
  return workflowOf(stringify(workflow));
}

/** An example says what it is after its language, as in ```yaml card, and is read as Sluice would read that. */
const READERS = {
  'yaml card': (yaml) => readNewCard({ fields: { title: 'Example', ...parse(yaml) } }),
  'yaml split': (yaml) => readSplit({ yaml }),
  'yaml workflow': workflowOf,
  'yaml lanes': (yaml) => inDefaultWorkflow(parse(yaml)),
  'yaml settings': (yaml) => settingsSchema.read({ value: parse(yaml) }),
  'yaml config': readConfig,
  'yaml agent': (yaml) => readAgent({ value: { id: 'example', command: 'example', ...parse(yaml) } }),
  'yaml session-tools': (yaml) => readToolFile({ value: parse(yaml) }),
  'yaml metrics': (yaml) => asDimension(parse(yaml).map((metric, index) => ({ name: `metric${index}`, ...metric }))),
  'markdown dimension': (text) => readDimension(text, 'example.md'),
  'json file-budgets': (json) => readFileBudgets(json, 'example.json'),
  'json browse': (json) => new Schema(STEPS).read({ value: JSON.parse(json).steps }),
  graphql: (text) => expect(validate(GRAPHQL, parseGraphql(text))).toEqual([]) ?? text,
  // Another program's file, or what Sluice prints. Only the syntax is checked.
  'yaml foreign': (yaml) => parse(yaml) ?? yaml,
  'json foreign': JSON.parse,
  'json output': JSON.parse,
  'markdown output': String,
};

const EXAMPLES = everyNode('code').filter(({ lang }) => ['yaml', 'json', 'markdown', 'graphql'].includes(lang));

test.each(EXAMPLES)('Sluice reads the example at $place', ({ lang, meta, value }) => {
  const kind = [lang, meta ?? []].flat().join(' ');
  expect(Object.keys(READERS)).toContain(kind);

  const read = READERS[kind](value);
  expect(read instanceof Refusal ? read.message : null).toBeNull();
  expect(read).toBeTruthy();
});

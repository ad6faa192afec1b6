import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readWorkflow } from '../../src/protocol/workflows/read.js';
import { DEFAULT_WORKFLOW } from './sample.js';
import { ROOT } from './scratch.js';

const folder = join(ROOT, 'specialists');

export const SPECIALISTS = new Map(
  readdirSync(folder)
    .filter((name) => name.endsWith('.yaml'))
    .map((name) => parse(readFileSync(join(folder, name), 'utf8')))
    .map((specialist) => [specialist.id, specialist]),
);

export const workflowOf = (yaml = DEFAULT_WORKFLOW) => readWorkflow(yaml, 'workflow.yaml', SPECIALISTS);

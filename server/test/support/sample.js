import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

/** One card with every section filled in. */
export const SAMPLE = parse(readFileSync(new URL('card.yaml', import.meta.url), 'utf8'));

export const { story: STORY, plan: PLAN, report: REPORT, review: APPROVAL } = SAMPLE;

/** A plan's paths, for a test that is not about scope. */
export const ANYWHERE = { paths: ['**'] };

export const REJECTION = {
  verdict: 'REJECTED',
  criteria: [{ id: 'AC1', met: false }],
  findings: [{ kind: 'bug', file: 'src/discount.js', line: 1, text: 'A discount over 100% gives a negative price.' }],
};

export const storyWithCriteria = (...acceptance_criteria) => ({ ...STORY, acceptance_criteria });

export const DEFAULT_WORKFLOW = readFileSync(
  new URL('../../../specialists/workflows/default.yaml', import.meta.url),
  'utf8',
);

export const workflowWithDevLimit = (limit) =>
  DEFAULT_WORKFLOW.replace('name: Dev', `name: Dev\n    wip_limit: ${limit}`);

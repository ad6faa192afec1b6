import { mapValues } from 'es-toolkit';
import { configSchema } from '../fitness/config.js';
import { agentSchema } from '../protocol/agent.js';
import { EDITED_FIELDS, REPOSITORIES } from '../protocol/card-input.js';
import { toolFileSchema } from '../protocol/sessions/tool-file.js';
import { specialistSchema } from '../protocol/specialist.js';
import { workflowSchema } from '../protocol/workflows/file.js';

/** They stand apart from the card's schemas, which agents also read in every tool list. */
const CARD_FIELDS: Partial<Record<string, string>> = {
  title: 'What is wanted, in a line. A new card needs one.',
  description: 'The request, in Markdown. Its first fenced yaml block may hold the story.',
  priority: 'More urgent cards get a run slot first.',
  labels: 'Words to filter the board by.',
  repository: "The name of the board's repository that it works in. By default, the first.",
  repositories: 'The names of those that it spans, with first the one that the others build on.',
  story: 'The problem, its acceptance criteria and its INVEST checks. It may be saved unfinished.',
  plan: 'Steps, paths, risks, and a verify command for each criterion. It may be saved unfinished.',
  report: "The author's account of the change. Not for a new card.",
  review: 'An independent verdict on the commit. Not for a new card.',
  summary: 'What the person who asked has got. Not for a new card.',
  comment: 'Added to its history. Not for a new card.',
};

const CARD = {
  type: 'object',
  properties: mapValues({ ...EDITED_FIELDS, repositories: REPOSITORIES }, (schema, name) => ({
    description: CARD_FIELDS[name],
    ...schema,
  })),
  additionalProperties: { description: "A custom section of the board's workflow. Not for a new card." },
};

const SCHEMAS = {
  workflow: ['A Sluice workflow, such as .sluice/workflow.yaml', workflowSchema.json],
  specialist: ['A Sluice specialist, such as those in .sluice/specialists', specialistSchema.json],
  card: ['A Sluice card, for `sluice card add` and `sluice card edit`', CARD],
  agent: ['An agent for Sluice: how to launch a program that speaks ACP', agentSchema.json],
  config: [".sluice/config.yaml: how a repository's checks are set up", configSchema.json],
  'session-tools': ['Tools whose sessions Sluice finds: sessions/tools.yaml in the data folder', toolFileSchema.json],
} as const;

/** The text of each file in `schemas/`. They use nothing newer than draft 7, which every editor reads. */
export const EDITOR_SCHEMAS = mapValues(SCHEMAS, ([title, schema]) => {
  return `${JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', title, ...schema }, null, 2)}\n`;
});

import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { omit, pick } from 'es-toolkit';
import { ARTIFACT_FOLDER, ARTIFACT_KINDS } from '../../protocol/artifact.js';
import { HEADING_SCHEMAS, REPOSITORIES } from '../../protocol/card-input.js';
import { outlineOf } from '../../protocol/documents/schema.js';
import { SECTION_SCHEMAS } from '../../protocol/sections.js';
import type { Specialist } from '../../protocol/specialist.js';
import type { Workflow } from '../../protocol/workflow.js';
import { TOOLS_OF_RUNS } from './run-tools.js';

const STRING = { type: 'string' } as const;
const cardId = { type: 'string', description: 'Such as SHOP-12.' } as const;
const boardId = { type: 'string', description: "The board's key, such as SHOP." } as const;

const STRINGS = { type: 'array', items: STRING } as const;

/** The schemas of a story and a plan would double the list. */
const PART = {
  type: 'object',
  required: ['title'],
  properties: {
    key: STRING,
    title: STRING,
    description: STRING,
    repository: STRING,
    depends_on: STRINGS,
    replaces: STRINGS,
    story: { type: 'object' },
    plan: { type: 'object' },
  },
} as const;

const READS = { readOnlyHint: true, openWorldHint: false };
const WRITES = { destructiveHint: false, openWorldHint: false };

/** `content` is a card's own fields. The door checks those, so that every interface gives the same errors. */
export const TOOLS = {
  ...TOOLS_OF_RUNS,
  get_card: {
    description: 'Read a card: its sections, lane, comments, recent history, and the gates of its next move.',
    annotations: READS,
    arguments: { cardId },
    required: ['cardId'],
  },
  search_cards: {
    description: "List a board's cards in brief, 50 at a time. Pass nextCursor back as cursor for more.",
    annotations: READS,
    arguments: { boardId, query: STRING, lane: STRING, cursor: STRING },
    required: ['boardId'],
  },
  create_card: {
    description: "Create a card in the board's first lane. With repositories, it gets a part in each.",
    annotations: WRITES,
    arguments: { boardId },
    content: { ...HEADING_SCHEMAS, repositories: REPOSITORIES, ...pick(SECTION_SCHEMAS, ['story', 'plan']) },
    required: ['boardId', 'title'],
  },
  update_card: {
    description: "Write your lane's section, or add a comment. A section is replaced whole, so send all of it.",
    annotations: WRITES,
    arguments: { cardId },
    content: { ...HEADING_SCHEMAS, ...SECTION_SCHEMAS, comment: STRING },
    required: ['cardId'],
  },
  claim_card: {
    description:
      "Take the card's present lane, which an agent must do before it writes or moves the card. Returns the git " +
      'worktree to work in, and a brief to follow. The claim ends when the card moves, or an hour after your last write.',
    annotations: WRITES,
    arguments: { cardId },
    required: ['cardId'],
  },
  attach_artifact: {
    description: `Attach a file of the worktree to the card's present commit. Git ignores ${ARTIFACT_FOLDER}/, so save it there.`,
    annotations: WRITES,
    arguments: { cardId, kind: { type: 'string', enum: ARTIFACT_KINDS }, path: STRING },
    required: ['cardId', 'kind', 'path'],
  },
  propose_lesson: {
    description:
      'After a rejection or failed gate, propose a short rule that would spare later cards the same. `paths` are the ' +
      'globs it applies to. Call it before you move the card.',
    annotations: WRITES,
    arguments: { cardId, text: STRING, paths: { type: 'array', items: STRING } },
    required: ['cardId', 'text'],
  },
  check_gates: {
    description: 'See how the gates of a move stand, by default the next one. It moves nothing and runs no checks.',
    annotations: READS,
    arguments: { cardId, targetColumnId: STRING },
    required: ['cardId'],
  },
  move_card: {
    description:
      'Ask to move the card to a lane. The outcome is moved, refused (with each unmet gate and its remedy), or ' +
      'pending while checks run. Asking again joins a pending move. Moving back or to blocked needs a reason.',
    annotations: WRITES,
    arguments: {
      cardId,
      targetColumnId: STRING,
      reason: STRING,
      position: { type: 'integer', minimum: 0, maximum: 1e9 },
    },
    required: ['cardId', 'targetColumnId'],
  },
  split_card: {
    description:
      'Propose sub-cards for a card that is several stories. A person confirms them, so then end your turn. ' +
      'depends_on holds keys of these cards, or ids. Only a new plan for a goal has replaces and drop. ' +
      'Set together for one change with a card in each of several repositories.',
    annotations: WRITES,
    arguments: { cardId },
    content: { cards: { type: 'array', items: PART }, drop: STRINGS, together: { type: 'boolean' } },
    required: ['cardId', 'cards'],
  },
  set_dependencies: {
    description: 'Add or remove ids of cards that must land before this one is built. It then waits by itself.',
    annotations: WRITES,
    arguments: { cardId, add: STRINGS, remove: STRINGS },
    required: ['cardId'],
  },
} as const;

export type ToolName = keyof typeof TOOLS;
export const TOOL_NAMES = Object.keys(TOOLS) as ToolName[];

/** Their schemas are given whole, since a model has no other way to learn their patterns and limits. */
function customArguments(workflow?: Workflow, specialist?: Specialist) {
  const own = [...(workflow?.sections.values() ?? [])].filter(({ name }) => !specialist || name === specialist.writes);
  return Object.fromEntries(own.map((section) => [section.name, section.schemaAt(`/properties/${section.name}`)]));
}

/** A tool as it is listed. A specialist sees only its own section, and no `cardId`, since its token names the card. */
export function describeTool(name: ToolName, specialist?: Specialist, workflow?: Workflow): Tool {
  const tool = TOOLS[name];
  const content: Record<string, object> = 'content' in tool ? tool.content : {};
  const properties = specialist
    ? {
        ...omit({ position: {}, cardId: {}, ...tool.arguments }, ['cardId', 'position']),
        ...(name === 'update_card' ? pick(content, [specialist.writes ?? 'comment', 'comment']) : content),
      }
    : { ...tool.arguments, ...content };
  const required = tool.required.filter((argument) => argument in properties);
  const outline = outlineOf({ properties, required }) as Tool['inputSchema'];
  return {
    name,
    description: tool.description,
    inputSchema: {
      ...outline,
      type: 'object',
      properties: { ...outline.properties, ...(name === 'update_card' && customArguments(workflow, specialist)) },
    },
    annotations: tool.annotations,
    // Without this, Claude hides the tool until the model searches for it.
    _meta: { 'anthropic/alwaysLoad': true },
  };
}

import { cloneDeepWith, mapValues } from 'es-toolkit';
import type { Agent } from '../agent.js';
import type { Card } from '../card.js';
import { activityOf } from '../narration.js';
import type { Workflow } from '../workflow.js';

export interface Surroundings {
  card: Pick<Card, 'id' | 'lane'>;
  /** Of Sluice's MCP server. */
  url: string;
  worktree: string;
  /** The terminal's own, and the file in it that has the agent's `terminal.settings`. */
  folder: string;
  settingsFile: string;
  isSandboxed: boolean;
}

/** It is in an argument list, so it holds none of the card's text. */
const firstPrompt = ({ id, lane }: Surroundings['card']) =>
  `We are working on Sluice's card ${id}, in lane ${lane}. First call Sluice's get_brief tool. ` +
  'Unless I have said what to do, then tell me in a few lines what it asks for, and wait.';

/** The agent with the command line of its own interface, and the settings that this needs. */
export function inTerminal(agent: Agent, around: Surroundings): { agent: Agent; settings: object } {
  const { command = agent.command, args = [], sandbox_args: unconfined = [], ...own } = agent.terminal ?? {};
  const { card, url, worktree, folder, settingsFile, isSandboxed } = around;
  const values = { url, worktree, folder, settings: settingsFile, prompt: firstPrompt(card) };
  const fill = (text: string) =>
    text.replace(/\{(url|worktree|folder|settings|prompt)\}/g, (_, name: keyof typeof values) => values[name]);
  return {
    agent: {
      ...agent,
      command,
      args: [...args, ...(isSandboxed ? unconfined : [])].map(fill),
      model_args: own.model_args ?? agent.model_args,
      variables: { ...agent.variables, ...mapValues(own.variables ?? {}, fill) },
    },
    settings: cloneDeepWith(own.settings ?? {}, (value) => (typeof value === 'string' ? fill(value) : undefined)),
  };
}

/** A lane's brief is written for a run, which nobody watches. */
export function briefInTerminal(brief: string, { lane }: Card, workflow: Workflow): string {
  const lines = [
    'A person is with you in this terminal, and what they say comes first. Ask them yourself: you have no ask_person.',
    'Nothing will prompt you about a `pending` move, so call move_card again to hear how it ends.',
    'Once the card has moved, your tools stop working and the terminal closes.',
    workflow.lane(lane).writes.includes('review') &&
      'An agent that a person steers is no independent reviewer. You can reject the change, but not approve it.',
  ];
  return `${lines.filter(Boolean).join(' ')}\n\n${brief}`;
}

/** What the person is told when the terminal's claim has ended under it. */
export function whyLetGo(card: Card, heldIn: string, workflow: Workflow): string {
  if (card.lane !== heldIn) {
    const { name } = workflow.lane(card.lane);
    return `${card.id} has moved to ${name}, so this agent's turn is over. To work there, open another.`;
  }
  const now = activityOf(card);
  return `This agent no longer holds ${card.id}.${now ? ` ${now}` : ''}`;
}

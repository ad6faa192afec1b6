import { compact, deburr, omit } from 'es-toolkit';
import type { Document } from '../documents/problem.js';
import { toYaml } from '../documents/yaml.js';
import type { LaneGateName } from '../gates/gate.js';
import { Refusal } from '../refusal.js';
import { TASK_PROMPT, type Specialist } from '../specialist.js';
import { clip, oneLine } from '../text.js';
import { does, MOVES, readPortable, type Portable, type Step } from './format.js';
import { describeLosses, lossesOfKeys, lossesOfPrompt, lossesOfStep, type Loss } from './losses.js';
import { hasAgent, rolesOf, writesCode, type Role } from './roles.js';

export interface Conversion {
  /** A workflow file, which begins with the losses as comments. */
  yaml: string;
  losses: Loss[];
}

interface Part {
  entry?: LaneGateName[];
  exit?: LaneGateName[];
  writes?: Specialist['writes'];
  /** What follows the step's own prompt, which knows nothing of Sluice. */
  duty?: string;
}

const LONGEST_DESCRIPTION = 1999;

const REPORTS = 'Commit what you change, and leave nothing uncommitted. Then say in `report` what you did.';

const PARTS: Record<Role, Part> = {
  wait: {},
  by_hand: { entry: ['dependencies'], exit: ['committed', 'fitness'] },
  plan: { exit: ['plan'], writes: 'plan', duty: 'Change no file. Your plan goes in `plan`.' },
  work: { entry: ['dependencies'], exit: ['report'], writes: 'report', duty: REPORTS },
  build: { entry: ['dependencies'], exit: ['committed', 'report', 'fitness'], writes: 'report', duty: REPORTS },
  review: {
    exit: ['review'],
    writes: 'review',
    duty: 'Change no file. Your verdict and findings go in `review`. If you reject the change, send the card back.',
  },
  findings: {
    entry: ['named_change'],
    exit: ['findings'],
    writes: 'review',
    duty: 'Change no file. Your verdict and findings go in `review`, each finding with its file and line.',
  },
};

interface LaneFile {
  id: string;
  name: string;
  entry?: LaneGateName[];
  specialist?: string;
  skip_when_met?: true;
  person_reviews?: true;
  wip_limit?: number;
  needs_approval?: true;
  exit?: LaneGateName[];
}

/** Turns one workflow of a portable file into Sluice's. `choice` is its name or number, if the file holds several. */
export function convertKandev(document: Document, choice?: string | null): Conversion | Refusal {
  const read = readPortable(document, choice);
  if (read instanceof Refusal) return read;
  const { file, workflow, start } = read;
  const { steps } = workflow;
  const roles = rolesOf(steps, start);
  const isCoded = roles.some(writesCode) || !roles.some(hasAgent);

  const named = namer();
  const parts = steps.map((step, index) => {
    const [role = 'wait', names] = [roles[index], named(step.name)];
    const specialist = specialistFor(workflow, step, role, names);
    const isForPerson = role === 'wait' && roles.slice(0, index).some(writesCode) && index < steps.length - 1;
    const lane = {
      ...names,
      ...gatesFor(step, role, isCoded),
      ...(index < start && skips(role)),
      ...(isForPerson && { person_reviews: true as const }),
    };
    const lost = lossesOfStep(step, role, { steps, roles, index, specialist: idOfSpecialist(names) });
    return { lane: { ...lane, specialist: hasAgent(role) ? specialist?.id : undefined }, specialist, lost };
  });
  const { lanes, added } = withEnds(
    parts.map(({ lane }) => lane),
    named,
    isCoded,
  );
  const specialists = compact(parts.map(({ specialist }) => specialist));

  const description = workflow.description?.trim() ?? '';
  const ofWorkflow = compact([
    description.length > LONGEST_DESCRIPTION && ['the end of its description', 'It is too long, and is cut.'],
    ...added,
    start > 0 && lossOfStart(steps, roles, start),
    specialists.length === 0 && Boolean(workflow.prompt?.trim()) && ['prompt', 'No lane has an agent to give it to.'],
    ...lossesOfPrompt(workflow.prompt),
    ...lossesOfKeys(omit(file, ['version', 'type', 'workflows'])),
    ...lossesOfKeys(omit(workflow, ['name', 'description', 'prompt', 'steps'])),
  ]);
  const losses = [
    ...ofWorkflow.map(([what = '', instead = '']) => ({ step: null, what, instead })),
    ...parts.flatMap(({ lane, lost }) => lost.map(([what, instead]) => ({ step: lane.name, what, instead }))),
  ];
  const yaml = toYaml({
    id: slugOf(workflow.name, 'imported'),
    name: nameOf(workflow.name) || undefined,
    description: clip(description, LONGEST_DESCRIPTION).toWellFormed() || undefined,
    lanes,
    specialists: specialists.length > 0 ? specialists : undefined,
  });
  const comments = describeLosses(losses).map((line) => `# ${line}\n`);
  return { yaml: comments.join('') + yaml, losses };
}

const skips = (role: Role) => role === 'wait' && { skip_when_met: true as const };

function lossOfStart(steps: Step[], roles: Role[], start: number) {
  const passes = roles.slice(0, start).every((role) => role === 'wait');
  const way = passes ? 'and go on to it by themselves, unless the board is manual' : 'and no gate before it is skipped';
  return [`is_start_step on ${oneLine(steps[start]?.name ?? '')}`, `Cards are born in the first lane, ${way}.`];
}

function gatesFor(step: Step, role: Role, isCoded: boolean): Partial<LaneFile> {
  const { entry, exit } = PARTS[role];
  const waitsForPerson = role === 'plan' && (!isCoded || !does(step, 'on_turn_complete', ...MOVES));
  return { entry, wip_limit: step.wip_limit || undefined, exit: waitsForPerson ? ['plan', 'plan_approval'] : exit };
}

type Names = Pick<LaneFile, 'id' | 'name'>;

/** The prefix keeps it from replacing a specialist that Sluice ships. */
const idOfSpecialist = ({ id }: Names) => `kandev-${id}`;

function specialistFor(workflow: Portable, step: Step, role: Role, names: Names): Specialist | undefined {
  const own = step.prompt?.trim();
  if (!own && !hasAgent(role)) return undefined;
  const { writes, duty } = PARTS[role];
  return {
    id: idOfSpecialist(names),
    name: names.name,
    description: `Plays the step ${names.name}.`,
    writes,
    tools: ['get_card', 'update_card', 'check_gates', 'ask_person', 'move_card'],
    prompt: `${compact([workflow.prompt?.trim(), own || TASK_PROMPT, duty]).join('\n\n')}\n`,
  };
}

/** The first lane can have no gate to enter by, and the last none to leave by. Whatever wrote code, the last checks it. */
function withEnds(own: LaneFile[], named: (name: string) => Names, isCoded: boolean) {
  const lanes = [...own];
  const added: string[][] = [];
  const [first, end] = [own[0], own.at(-1)] as [LaneFile, LaneFile];
  if (first.entry ?? first.wip_limit) {
    lanes.unshift({ ...named('Inbox'), skip_when_met: true });
    added.push([`a first step with a limit or an agent that needs gates`, `Cards pass through a new lane before it.`]);
  }
  if (end.exit ?? own.length === 1) {
    lanes.push(named('Done'));
    added.push([`a last step in which work is done`, `A new lane follows it, so that the work has gates to pass.`]);
  }
  if (!isCoded) return { lanes, added };

  const [before, last] = lanes.splice(-2) as [LaneFile, LaneFile];
  lanes.push(
    { ...before, ...(before.person_reviews && { skip_when_met: true }) },
    { ...last, entry: ['committed', 'fitness'], needs_approval: true },
  );
  return { lanes, added };
}

const nameOf = (text: string) => clip(oneLine(text), 90).toWellFormed();

const slugOf = (name: string, otherwise: string) =>
  /[a-z](?:[a-z\d-]{0,26}[a-z\d])?/.exec(
    deburr(name)
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-'),
  )?.[0] ?? otherwise;

/** Callers name a lane by its id or its name, in any case, so no two lanes share either. */
function namer(): (wanted: string) => Names {
  const taken = new Set<string>();
  return (wanted) => {
    const plain = nameOf(wanted) || 'Step';
    for (let count = 1; ; count++) {
      const ending = count > 1 ? ` ${count}` : '';
      const name = plain + (taken.has(plain.toLowerCase()) ? ending : '');
      const id = slugOf(plain, 'step') + ending.replace(' ', '-');
      if (taken.has(id) || taken.has(name.toLowerCase())) continue;
      taken.add(id).add(name.toLowerCase());
      return { id, name };
    }
  };
}

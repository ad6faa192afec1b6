import { compact, isPlainObject, omit, uniq } from 'es-toolkit';
import { TASK_PROMPT } from '../specialist.js';
import { clip, list, oneLine } from '../text.js';
import { does, MOVES, targetOf, type Action, type Step } from './format.js';
import { hasAgent, writesCode, type Role } from './roles.js';

// What a file says that Sluice does not do. Whatever is not known to be kept is listed.

/** Something with no equivalent. Without a step, it is of the whole workflow. */
export interface Loss {
  step: string | null;
  /** The key that says it. */
  what: string;
  instead: string;
}

export const describeLosses = (losses: Loss[]) => [
  `Imported from Kandev.${losses.length > 0 ? ' These have no equivalent:' : ''}`,
  ...losses.map(({ step, what, instead }) => `${step ?? 'The workflow'}: ${what}. ${instead}`),
];

type Lost = [what: string, instead: string];

const UNKNOWN = 'Sluice does not know it, and leaves it out.';

const INSTEAD = new Map(
  Object.entries({
    color: 'Lanes have no colour.',
    show_in_command_panel: 'Search finds the cards of every lane.',
    auto_archive_after_hours: 'A card stays until a person archives it.',
    pull_from_step_position: 'A card comes from the lane before. One that waits for room goes on when there is some.',
    auto_advance_requires_signal: 'The gates decide whether a card moves on, with or without a signal.',
    cancel_triggers_turn_complete: 'A card that is stopped waits for a person.',
  }),
);

const shown = (value: unknown) => clip(oneLine(JSON.stringify(value)), 200);

const isSet = (value: unknown) =>
  isPlainObject(value) ? Object.keys(value).length > 0 : Boolean(value) || value === 0;

/** `setting` is where the board's settings choose the agent that these keys are about. */
export function lossesOfKeys(keys: Record<string, unknown>, setting = 'agent'): Lost[] {
  const chooseAgent = `Choose the agent, model and mode in the board's settings, as in ${setting}=ID.`;
  return Object.entries(keys)
    .filter(([key, value]) => isSet(value) && !(key === 'auto_archive_after_hours' && value === 0))
    .map(([key, value]) => [
      `${clip(oneLine(key), 100)} ${shown(value)}`,
      key === 'agent_profile' ? chooseAgent : (INSTEAD.get(key) ?? UNKNOWN),
    ]);
}

export function lossesOfPrompt(prompt?: string | null): Lost[] {
  const found = (pattern: RegExp) => uniq(prompt?.match(pattern) ?? []).map(oneLine);
  const placeholders = found(/\{\{[^{}]{1,60}\}\}/g).filter((one) => one !== TASK_PROMPT);
  const tools = found(/\b\w{1,60}_kandev\b/g);
  return compact([
    placeholders.length > 0 && [`prompt, ${list(placeholders)}`, 'It is not filled in.'],
    tools.length > 0 && [`prompt, ${list(tools)}`, "Sluice has no such tool. The brief names Sluice's own."],
  ]);
}

export interface Place {
  steps: Step[];
  roles: Role[];
  index: number;
  /** The id of the step's specialist. */
  specialist: string;
}

const KEPT = ['name', 'position', 'prompt', 'events', 'is_start_step', 'wip_limit', 'allow_manual_move'];

export function lossesOfStep(step: Step, role: Role, place: Place): Lost[] {
  const isPlayed = hasAgent(role);
  const actions = Object.entries(step.events ?? {}).flatMap(([event, all]) =>
    (all ?? []).flatMap((action): Lost[] => {
      const said = `${oneLine(`${clip(event, 100)} ${action.type}`)}${isSet(action.config) ? ` ${shown(action.config)}` : ''}`;
      const instead = insteadOf(event, action, role, place);
      return instead ? [[said, instead]] : [];
    }),
  );
  const waits = isPlayed && role !== 'plan' && !does(step, 'on_turn_complete', ...MOVES);
  return compact([
    ...actions,
    waits && ['staying after its turn', 'The card moves on by itself once its gates are met.'],
    isPlayed &&
      !does(step, 'on_enter', 'auto_start_agent', 'run_code_review') && [
        'waiting to be started',
        'Its agent starts when a card arrives.',
      ],
    !isPlayed &&
      Boolean(step.prompt?.trim()) && [
        'a prompt that starts no agent',
        `It is kept as the specialist ${place.specialist}. Name that on the lane to have it run.`,
      ],
    step.allow_manual_move === false && [
      'allow_manual_move false',
      'A person may ask for any move. Gates hold for all.',
    ],
    ...lossesOfPrompt(step.prompt),
    ...lossesOfKeys(omit(step, KEPT), isPlayed ? `specialists.${place.specialist}.agent` : undefined),
  ]);
}

/** Undefined for an action whose effect the workflow has. */
function insteadOf(event: string, action: Action, role: Role, place: Place): string | undefined {
  const { type, config } = action;
  const said = `${event} ${type}`;
  const isMove = MOVES.includes(type) && (event === 'on_turn_start' || event === 'on_turn_complete');
  const options = omit(config ?? {}, isMove ? ['step_position'] : []);
  const ifPlain = Object.values(options).some(isSet) ? 'The action is kept, without its options.' : undefined;

  if (isMove) return insteadOfMove(event, action, role, place) ?? ifPlain;
  switch (said) {
    case 'on_enter auto_start_agent':
    case 'on_enter reset_agent_context':
    case 'on_turn_complete disable_plan_mode':
    case 'on_exit disable_plan_mode':
      return ifPlain;
    case 'on_enter enable_plan_mode':
      return role === 'plan' ? ifPlain : 'The plan is frozen once code is written, so this lane writes none.';
    case 'on_enter run_code_review':
      return role === 'review' || role === 'findings' ? ifPlain : 'No code is written before this lane.';
    case 'on_enter set_session_mode':
    case 'on_enter configure_session':
      return `Choose the model and mode in the board's settings, as in specialists.${place.specialist}.mode=MODE.`;
    default:
      return 'Sluice has no such action.';
  }
}

function insteadOfMove(event: string, action: Action, role: Role, { steps, roles, index }: Place) {
  const target = targetOf(action, index, steps);
  if (target < 0) return 'It leads to no step.';
  if (event === 'on_turn_complete') {
    if (!hasAgent(role)) return 'No agent works in this lane.';
    return target === index + 1 ? undefined : 'A card goes forward one lane at a time, and back only with a reason.';
  }
  const built = roles.slice(0, index).findLastIndex(writesCode);
  const isSentBack = role === 'wait' && target === built && index < steps.length - 1;
  return isSentBack ? undefined : 'A message moves no card from this lane. Move it, with the message as the reason.';
}

import { does, MOVES, type Step } from './format.js';

// A step does not say what its agent makes, and Sluice's gates must know. So that is told from its actions and its name.

/**
 * `work` may change code, and leaves the checks to the next lane, as a step that only reads or only writes failing
 * tests must. In `by_hand`, code is written by whoever claims the card.
 */
export type Role = 'wait' | 'by_hand' | 'plan' | 'work' | 'build' | 'review' | 'findings';

const PLANS = /\b(plan|planning|spec|specs|specification)\b/i;
const REVIEWS = /^(?!fix|address).*\breview/i;
const BUILDS = /\b(implement|build|dev|work|cod(e|ing)|fix|in progress|doing)/i;

const isPlayed = (step: Step, isStart: boolean) =>
  does(step, 'on_enter', 'auto_start_agent', 'enable_plan_mode', 'run_code_review') ||
  (Boolean(step.prompt?.trim()) && (isStart || does(step, 'on_turn_complete', ...MOVES)));

const reviews = (step: Step) => does(step, 'on_enter', 'run_code_review') || REVIEWS.test(step.name);
const builds = (step: Step) => BUILDS.test(step.name) && !reviews(step);
const plans = (step: Step) => does(step, 'on_enter', 'enable_plan_mode') || (PLANS.test(step.name) && !builds(step));

export function rolesOf(steps: Step[], start: number): Role[] {
  const played = steps.filter((step, index) => isPlayed(step, index === start));
  const worker =
    played.find((step) => !plans(step) && !reviews(step)) ??
    steps.slice(0, -1).find((step) => !played.includes(step) && builds(step));
  const workFrom = worker ? steps.indexOf(worker) : Infinity;

  const roles = steps.map((step, index): Role => {
    if (!played.includes(step)) return step === worker ? 'by_hand' : 'wait';
    if (index >= workFrom) return reviews(step) ? 'review' : 'work';
    return !worker && played.every(reviews) ? 'findings' : 'plan';
  });
  const checkedFrom = steps.findIndex(
    (step, index) => roles[index] === 'work' && (builds(step) || roles[index + 1] !== 'work'),
  );
  return roles.map((role, index) => (role === 'work' && index >= checkedFrom ? 'build' : role));
}

export const hasAgent = (role: Role) => role !== 'wait' && role !== 'by_hand';

export const writesCode = (role: Role) => role === 'by_hand' || role === 'work' || role === 'build';

import { mapValues } from 'es-toolkit';
import type { Permissions } from '../settings/permissions.js';
import { isTouch, spell, type Act, type Places } from './act.js';
import { defaultFor, type Effect } from './defaults.js';
import { hardDenialOf } from './hard-denials.js';
import { Rule } from './rule.js';

export interface Verdict {
  effect: Effect;
  by: 'hard_denial' | 'rule' | 'default';
  /** The board's rule, or the name of the hard denial. */
  rule: string | null;
  /** The act that it is about, written as a rule would be. */
  act: string;
  why: string;
}

type Policy = Record<Effect, Rule[]> & Pick<Permissions, 'otherwise'>;

const NOTHING: Verdict = { effect: 'allow', by: 'default', rule: null, act: '', why: 'It does nothing.' };

/** The verdict on each act that has a bearing, the strictest first. That one is the verdict on the whole call. */
export function judge(acts: Act[], permissions: Permissions, places: Places): [Verdict, ...Verdict[]] {
  const { allow = [], ask = [], deny = [], otherwise } = permissions;
  const rules = mapValues({ allow, ask, deny }, (texts) => texts.map((text) => new Rule(text)));
  const verdicts = acts.flatMap((act) => {
    const verdict = { ...judgeAct(act, { ...rules, otherwise }, places), act: describe(act) };
    const isIdle = act.kind === 'mention' || (act.kind === 'run' && act.isWrapper);
    return isIdle && verdict.by === 'default' ? [] : [verdict];
  });
  const [strictest = NOTHING, ...rest] = verdicts.toSorted((a, b) => strictness(b) - strictness(a));
  return [strictest, ...rest];
}

const strictness = ({ effect, by }: Verdict) =>
  ['allow', 'ask', 'deny'].indexOf(effect) * 3 + ['default', 'rule', 'hard_denial'].indexOf(by);

function judgeAct(act: Act, policy: Policy, places: Places): Omit<Verdict, 'act'> {
  const byDefault = (effect: Effect, why: string) => ({ effect, by: 'default', rule: null, why }) as const;
  if (act.kind === 'own') return byDefault('allow', 'It is always allowed.');
  const hard = hardDenialOf(act, places);
  if (hard) return { effect: 'deny', by: 'hard_denial', ...hard };

  for (const effect of ['deny', 'ask'] as const) {
    for (const match of ['yes', 'maybe'] as const) {
      const rule = policy[effect].find((one) => one.catches(act, places) === match)?.text;
      if (rule) return { effect, by: 'rule', rule, why: WHY_RULE[effect][match](rule) };
    }
  }
  const rule = policy.allow.find((one) => one.covers(act, places))?.text;
  if (rule) return { effect: 'allow', by: 'rule', rule, why: `The board allows "${rule}".` };

  const effect = defaultFor(act, places);
  if (effect === 'ask' && policy.otherwise === 'deny') return byDefault('deny', 'No rule of the board allows it.');
  return byDefault(effect, WHY_DEFAULT[effect]);
}

const WHY_RULE = {
  deny: {
    yes: (rule: string) => `The board denies "${rule}".`,
    maybe: (rule: string) =>
      `The board denies "${rule}", and this could be that. Write it out, with no variable, substitution or glob.`,
  },
  ask: {
    yes: (rule: string) => `The board asks a person about "${rule}".`,
    maybe: (rule: string) => `The board asks a person about "${rule}", and this could be that.`,
  },
};

const WHY_DEFAULT = {
  allow: 'It is ordinary work.',
  ask: 'No rule of the board allows it.',
  deny: 'The sandbox would refuse that write, or throw it away. Use the worktree, or the temporary folder.',
};

function describe(act: Act): string {
  if (act.kind === 'run') return `run ${spell(act.words)}`;
  if (isTouch(act)) return `${act.kind === 'edit' ? 'edit' : 'read'} ${act.path}${act.known === 'folder' ? '/…' : ''}`;
  return 'name' in act ? `${act.kind} ${act.name}` : act.kind;
}

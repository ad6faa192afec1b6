import { GOOD_CHANGE } from './repository.js';
import { APPROVAL, PLAN, REPORT, SAMPLE, STORY } from './sample.js';

// Steps and scenes for the scripted agent.

export const update = (fields) => ({ call: 'update_card', with: fields });
export const move = (targetColumnId, reason) => ({ call: 'move_card', with: { targetColumnId, reason } });

export const build = (files = GOOD_CHANGE) => [
  ...Object.entries(files).map(([write, text]) => ({ write, text })),
  { run: 'git add --all && git commit --message "Add discounts"' },
  update({ report: REPORT }),
];

export const scene = (lane, ...turns) => ({ lane, turns });

/** An agent that does each lane's work well. A scene put before these takes the place of one. */
export const DILIGENT = [
  scene('backlog', [update({ story: STORY }), move('todo')]),
  scene('todo', [update({ plan: PLAN }), move('dev')]),
  scene('dev', [...build(), move('review')]),
  scene('review', [update({ review: APPROVAL }), move('done')]),
  scene('done', [update({ summary: SAMPLE.summary })]),
];

export const READY = { story: STORY, plan: PLAN };

export const isFinished = (card) => card.lane === 'done' && card.runs.at(-1).state === 'finished';
export const needsPerson = (card) => card.attention;

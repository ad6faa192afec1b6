import { PastCard } from './past.js';

const march = (day, time = '10:00') => `2026-03-0${day}T${time}`;

/** The week of docs/reference/dashboard.md. */
export const THE_WEEK = { range: '7d', until: '2026-03-07' };

export function workedExample() {
  const a = new PastCard(march(1), 'A').to('todo', 'dev').ran('claude', 2);
  a.at(march(2)).checked('a1').to('review').ran('codex', 1).to('done').landed();

  const b = new PastCard(march(1), 'B');
  b.at(march(2)).to('todo', 'dev').ran('claude', 3).refused('report').refused('report').refused('report');
  b.at(march(3))
    .checked('b1', { failing: ['e2e'] })
    .refused({ gate: 'fitness', commit: 'b1' })
    .checked('b1');
  b.to('review').ran('codex', null).to('dev').ran('claude', null);
  b.at(march(4))
    .checked('b2', { failing: ['lint'] })
    .to('review');
  b.at(march(5)).to('done').landed().at(march(6)).archive();

  const c = new PastCard(march(2), 'C');
  c.at(march(3)).to('todo', 'dev').ran('claude', 4).at(march(4)).faulted('c1').to('blocked');
  c.at(march(5)).to('dev').checked('c1').to('review', 'done');
  c.at(march(6)).checked('joined', { forLanding: true }).landed();

  const d = new PastCard(march(3), 'D').at(march(4)).to('todo', 'dev').ran('claude', 9);
  const failure = { failing: ['unit', 'e2e'], over: ['src/cart.js'] };
  for (const time of ['11:00', '12:00'])
    d.at(march(4, time)).checked('d1', failure).refused({ gate: 'fitness', commit: 'd1' });
  d.at(march(5)).checked('d2').to('review', 'done').at(march(6)).to('dev');

  const e = new PastCard(march(4), 'E').refused('story').at(march(6)).archive();
  return [a, b, c, d, e];
}

import { uniqBy } from 'es-toolkit';
import type { GateResult } from '../../protocol/gates/gate.js';
import { mark, type History, type Mark } from './history.js';

/** A gate refuses once for each stay in a lane and each commit that it judged, however often it is asked. */
export function refusalMarks({ events }: History): Mark[] {
  const marks: Mark[] = [];
  const heard = new Set<string>();
  for (const event of events) {
    if (event.type === 'moved' && event.direction !== 'relocated') heard.clear();
    if (event.type !== 'move_refused' && event.type !== 'request_refused') continue;
    for (const { gate, commit = '' } of refusersAmong(event.unmet)) {
      if (!heard.has(`${gate} ${commit}`)) marks.push(mark('refusal', gate, event.at));
      heard.add(`${gate} ${commit}`);
    }
  }
  return marks;
}

/** Such a gate has not judged the card: its checks are still to run, or the base or the machine is at fault. */
const UNJUDGED: GateResult['waitsFor'][] = ['check', 'ci', 'base', 'person'];

/** One that only waits, for room, other cards or a person's word, has refused if nothing else was in the way. */
function refusersAmong(unmet: GateResult[]): GateResult[] {
  const onlyWaits = unmet.every(({ waitsFor }) => waitsFor && !UNJUDGED.includes(waitsFor));
  // Several gates may give one cause, such as that there is no worktree.
  return uniqBy(unmet, ({ message }) => message).filter(({ waitsFor }) => onlyWaits || !waitsFor);
}

import type { Command } from 'commander';
import type { MonitorView } from '../../app/monitor/monitor.js';
import { spelledOut } from '../../protocol/diff.js';
import { oneLine } from '../../protocol/text.js';
import { query } from '../client.js';
import { output } from '../output.js';

const MONITOR = `query ($key: String!) {
  result: monitor(boardId: $key) {
    live {
      card { ...Named } holder agent waitsForPerson trouble
      uncommitted { ...Paths } committed { ...Paths } planned { ...Paths }
    }
    overlaps { card { ...Named } other { ...Named } isOtherLive changed { ...Paths } planned { ...Paths } }
    delayed { card { ...Named } behind { cardId paths } }
    hasMore
  }
}
fragment Named on MonitoredCard { id title lane repository }
fragment Paths on SomePaths { paths count }`;

const SHOWN = 10;

export function addMonitorCommand(program: Command): void {
  program
    .command('monitor')
    .description('show who is changing which files now, and where cards overlap')
    .argument('<key>', 'the board')
    .action(showMonitor);
}

function pathLines(groups: Record<string, { paths: string[]; count: number }>): string[] {
  return Object.entries(groups).flatMap(([label, { paths, count }]) => {
    const lines = [...paths.slice(0, SHOWN).map(spelledOut), ...(count > SHOWN ? [`and ${count - SHOWN} more`] : [])];
    return lines.map((line, place) => `  ${(place === 0 ? label : '').padEnd(13)}${line}`);
  });
}

async function showMonitor(key: string): Promise<void> {
  const monitor = await query<MonitorView>(MONITOR, { key });
  const blocks = [
    ...monitor.live.map(({ card, holder, agent, waitsForPerson, trouble, ...paths }) => [
      `${card.id}  ${oneLine(card.title)}`,
      `  ${holder} (${agent ?? 'claim'}) in ${card.lane}${card.repository ? ` of ${card.repository}` : ''}` +
        (waitsForPerson ? ', waiting for a person' : ''),
      ...(trouble ? [`  Its files cannot be read: ${oneLine(trouble)}`] : pathLines(paths)),
    ]),
    ...monitor.overlaps.map(({ card, other, isOtherLive, changed, planned }) => [
      `${card.id} overlaps ${other.id}${isOtherLive ? '' : `, which is in ${other.lane} and has not landed`}`,
      ...pathLines({ 'both changed': changed, planned }),
    ]),
    ...monitor.delayed.map(({ card, behind: { cardId, paths } }) => [
      `${card.id} waits for ${cardId}. To start it anyway: sluice card start ${card.id}`,
      ...pathLines({ planned: { paths, count: paths.length } }),
    ]),
  ];
  output.result(monitor, blocks.map((lines) => lines.join('\n')).join('\n\n') || 'Nobody is at work on a card.');
  if (monitor.hasMore) output.note('There is more than is shown.');
}

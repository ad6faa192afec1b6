import { basename } from 'node:path';
import { countBy } from 'es-toolkit/array';
import { SESSION_STATES } from '../../../protocol/sessions/session.js';
import { fitting, type Wanted } from '../../sessions/choosing.js';
import type { ListedSession, Listing } from '../../sessions/listing.js';
import { allStored } from '../../sessions/stored.js';
import { CardPanel } from '../card/card-panel.js';
import { Reading } from '../reading.js';
import type { Area } from '../ui/area.js';
import { Cursor } from '../ui/cursor.js';
import { ageOf, span, type Line } from '../ui/line.js';
import { drawList, type Cell } from '../ui/list.js';
import { Picker } from '../ui/picker.js';
import { Prompt } from '../ui/prompt.js';
import { bind, quiet, type Bindings, type Screen } from '../ui/view.js';
import type { Workspace } from '../workspace.js';
import { adopt, dismissSession, resume, share } from './session-actions.js';
import { sessionLines, STATES, titleOf } from './session-text.js';

const NONE =
  'No sessions yet. Those of Claude Code, Codex, Gemini CLI, OpenCode and Qwen Code appear here by themselves.';

/** What a list can be narrowed by, and the key that asks for it. */
const FACETS = [
  { key: 'f', name: 'state', of: ({ state }: ListedSession) => state },
  { key: 't', name: 'agent', of: ({ agent }: ListedSession) => agent },
  { key: 'p', name: 'project', of: ({ cwd }: ListedSession) => cwd },
] as const;
type Facet = (typeof FACETS)[number];

/** Discovery is loaded on first use, which spares the board a third of its start. */
const listOwn = async () => (await import('../../sessions/listing.js')).listSessions();

async function listShared(): Promise<Listing> {
  const sessions = (await allStored({ whose: 'shared' })).map((one) => ({ ...one, isHere: false }));
  return { sessions, tools: [], serverProblem: null };
}

const cellsOf = (session: ListedSession, width: number): Cell[] => [
  [[STATES[session.state]], 14],
  [[span('muted', session.agent)], 8],
  [[titleOf(session)]],
  [[span('muted', basename(session.cwd))], width >> 3],
  [[span('muted', ageOf(session.updatedAt).padStart(4))], 4],
];

/** This machine's sessions, which need no server, under their live states. */
export class SessionsScreen implements Screen {
  readonly name = 'Sessions';
  private readonly cursor = new Cursor<ListedSession>(
    ({ agent, id, owner, isMine }) => `${isMine === false ? owner : ''} ${agent} ${id}`,
  );
  private readonly own = new Reading(listOwn, () => this.narrow({}));
  private readonly shared = new Reading(listShared, () => this.narrow({}));
  private wanted: Wanted = {};
  private showsShared = false;
  private counts: Line = [];

  constructor(private readonly workspace: Workspace) {
    const refresh = () => workspace.shell.shows(this) && this.listing.refresh();
    workspace.on('stale', refresh).on('sessions', refresh);
  }

  onShow(): void {
    this.listing.refresh();
  }

  bindings(): Bindings {
    const { chosen } = this.cursor;
    return [
      ...(chosen ? this.keysOf(chosen) : []),
      bind('/', 'search', () => this.search()),
      this.narrowing !== '' && bind('escape', 'show all', () => this.narrow((this.wanted = {}))),
      ...FACETS.map((facet) => bind(facet.key, facet.name, () => this.pick(facet))),
      bind('w', this.showsShared ? 'yours' : 'shared', () => this.switchWhose()),
      ...this.cursor.bindings(),
    ];
  }

  status(): Line {
    const { value, failure } = this.listing;
    const unread = value?.tools.find(({ problem }) => problem);
    const skipped = value?.tools.reduce((sum, tool) => sum + tool.skipped, 0);
    const notes = [
      failure?.message,
      (this.workspace.outage ?? value?.serverProblem) && 'With no server there are no live states.',
      unread && `${unread.name}: ${unread.problem}`,
      skipped && `Skipped as truncated, empty or unknown: ${skipped}.`,
    ];
    return [span('focus', this.narrowing && `${this.narrowing}  `), span('muted', notes.filter(Boolean).join(' '))];
  }

  draw(area: Area): void {
    const { value, failure } = this.listing;
    const none = this.showsShared ? 'Nobody has shared a session with your boards.' : NONE;
    const empty = this.narrowing ? 'No session matches. Press esc to show all.' : none;
    drawList(area, {
      title: [span('strong', this.showsShared ? 'Shared' : 'Yours'), ...this.counts],
      cursor: this.cursor,
      empty: failure?.message ?? (value ? empty : 'Looking…'),
      cellsOf,
      detailOf: (session, width) => ({ title: titleOf(session), lines: sessionLines(session, width) }),
    });
  }

  private keysOf(session: ListedSession): Bindings {
    const { workspace } = this;
    const { key, state, cardId, isMine = true } = session;
    const mayGive = isMine && workspace.boards.value?.some((board) => workspace.mayActOn(board.key));
    const resumeHere = async () => {
      await resume(workspace.shell, session);
      this.listing.refresh();
    };
    const isStuck = isMine && (state === 'needs_approval' || state === 'working');
    return [
      isMine && bind('enter r', 'resume', resumeHere),
      !!cardId && bind('o', 'card', () => new CardPanel(workspace, cardId).open()),
      mayGive && bind('a', 'adopt', () => adopt(workspace, session)),
      mayGive && bind('s', 'share', () => share(workspace, session)),
      isStuck && key !== undefined && quiet('x', 'mark it idle', () => dismissSession(workspace.shell, key)),
    ];
  }

  private get listing(): Reading<Listing> {
    return this.showsShared ? this.shared : this.own;
  }

  private get narrowing(): string {
    const { words: [query] = [], state, agent, project } = this.wanted;
    return [query && `/${query}`, state?.replace('_', ' '), agent, project].filter(Boolean).join(', ');
  }

  private matching(wanted: Wanted): ListedSession[] {
    return this.listing.value?.sessions.filter(fitting({ ...this.wanted, ...wanted })) ?? [];
  }

  private narrow(wanted: Wanted): void {
    this.wanted = { ...this.wanted, ...wanted };
    this.cursor.set(this.matching({}));
    const counts: Partial<Record<string, number>> = countBy(this.cursor.items, ({ state }) => state);
    this.counts = SESSION_STATES.flatMap((state) =>
      counts[state] ? ['  ', span(STATES[state].tone, `${counts[state]} ${STATES[state].text}`)] : [],
    );
    this.workspace.shell.redraw();
  }

  private switchWhose(): void {
    this.showsShared = !this.showsShared;
    this.narrow({});
    this.listing.refresh();
  }

  private search(): void {
    const { shell } = this.workspace;
    const search = { text: this.wanted.words?.[0] ?? '', onChange: (text: string) => this.narrow({ words: [text] }) };
    shell.open(new Prompt(shell, { title: 'Search sessions', search }));
  }

  private pick({ name, of }: Facet): void {
    const { shell } = this.workspace;
    const sessions = this.matching({ [name]: undefined });
    const choice = (value: string | undefined, count: number) => ({
      name: value === undefined ? 'All' : name === 'state' ? value.replace('_', ' ') : basename(value),
      note: name === 'project' && value ? `${count}  ${value}` : String(count),
      isCurrent: value === this.wanted[name],
      run: () => this.narrow({ [name]: value }),
    });
    const counted = Object.entries(countBy(sessions, of)).filter(([value]) => value !== '');
    const choices = [choice(undefined, sessions.length), ...counted.map(([value, count]) => choice(value, count))];
    shell.open(new Picker(shell, `Which ${name}?`, choices));
  }
}

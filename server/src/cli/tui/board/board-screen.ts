import { clamp } from 'es-toolkit/math';
import { isWithin } from '../../../protocol/path-containment.js';
import { cardKeys } from '../card/card-keys.js';
import { CardPanel } from '../card/card-panel.js';
import { write } from '../reading.js';
import type { Area } from '../ui/area.js';
import { span, type Line } from '../ui/line.js';
import { Picker } from '../ui/picker.js';
import { Prompt } from '../ui/prompt.js';
import { bind, quiet, type Bindings, type Screen } from '../ui/view.js';
import type { BoardSummary, Workspace } from '../workspace.js';
import { drawLanes, statusOf } from './lanes.js';
import { LiveBoard } from './live-board.js';

const NO_BOARD = 'There is no board yet. Make one with:\nsluice board create KEY --repo PATH';

const isOfThisFolder = ({ repo }: BoardSummary) => isWithin({ path: process.cwd(), folder: repo });

export class BoardScreen implements Screen {
  private board?: LiveBoard;
  private firstLane = 0;

  constructor(
    private readonly workspace: Workspace,
    key: string | undefined,
  ) {
    const openFirst = () => {
      const boards = workspace.boards.value ?? [];
      const first = key ?? (boards.find(isOfThisFolder) ?? boards[0])?.key;
      if (!this.board && first !== undefined) this.switchTo(first);
    };
    openFirst();
    workspace.on('boards', openFirst);
  }

  get name(): string {
    return this.board ? `Board ${this.board.key}${this.board.cards.value?.paused ? ' (paused)' : ''}` : 'Board';
  }

  bindings(): Bindings {
    const { board, workspace } = this;
    if (!board) return [];
    const { chosen, filter, lane, lanes } = board;
    const cross = (by: number) => (board.at = clamp(board.at + by, 0, Math.max(0, lanes.length - 1)));
    return [
      chosen && bind('enter', 'open', () => new CardPanel(workspace, chosen.id).open()),
      ...(chosen ? cardKeys(workspace, chosen) : []),
      workspace.mayActOn(board.key) && bind('n', 'new card', () => this.add(board)),
      bind('/', 'search', () => this.search(board)),
      quiet('!', 'what needs a person', () => board.narrow({ needsPerson: filter.needsPerson ? undefined : true })),
      this.narrowing !== '' &&
        bind('escape', 'show all', () => board.narrow({ query: undefined, needsPerson: undefined })),
      bind('b', 'boards', () => this.pickBoard()),
      quiet('h left', 'lane to the left', () => cross(-1)),
      quiet('l right', 'lane to the right', () => cross(1)),
      ...(lane?.cursor.bindings() ?? []),
    ];
  }

  status(): Line {
    const { board, workspace, narrowing } = this;
    const lead = span('focus', narrowing && `${narrowing}  `);
    const whole = board?.chosen ? [board.chosen.title, '  ', statusOf(board, board.chosen)] : [];
    return workspace.troubleWith(board?.cards ?? workspace.boards) ?? [lead, ...whole];
  }

  draw(area: Area): void {
    const { board, workspace, narrowing } = this;
    if (!board?.lane) {
      const failure = (board?.cards ?? workspace.boards).failure ?? workspace.outage;
      const loading = !board && workspace.boards.value ? NO_BOARD : 'Loading…';
      area.say(failure ? `${failure.message}\n\nSessions work without a server: press 3.` : loading);
      return;
    }
    this.firstLane = drawLanes(board, area, this.firstLane);
    if (board.lanes.some(({ count }) => count > 0)) return;
    const next = workspace.mayActOn(board.key) ? ' Press n to add one.' : '';
    area.say(narrowing ? ' No card matches. Press esc to show all. ' : ` No cards yet.${next} `, 'plain');
  }

  private get narrowing(): string {
    const { query, needsPerson } = this.board?.filter ?? {};
    return [query && `/${query}`, needsPerson && 'needs a person'].filter(Boolean).join(', ');
  }

  private switchTo(key: string): void {
    this.board?.close();
    this.board = new LiveBoard(this.workspace, key);
  }

  private pickBoard(): void {
    const { shell, boards } = this.workspace;
    const choices = (boards.value ?? []).map(({ key, repo }) => ({
      name: key,
      note: repo,
      isCurrent: key === this.board?.key,
      run: () => this.switchTo(key),
    }));
    if (choices.length > 0) shell.open(new Picker(shell, 'Boards', choices));
  }

  private search(board: LiveBoard): void {
    const { shell } = this.workspace;
    const search = {
      text: board.filter.query ?? '',
      onChange: (text: string) => board.narrow({ query: text || undefined }),
    };
    shell.open(new Prompt(shell, { title: `Search ${board.key}`, search }));
  }

  private add(board: LiveBoard): void {
    const { shell } = this.workspace;
    const send = async (text: string) => {
      const [title, ...rest] = text.split('\n');
      const { id } = await write<{ id: string }>(
        '$key: String!, $fields: JSON',
        'createCard(boardId: $key, fields: $fields)',
        { key: board.key, fields: { title, description: rest.join('\n').trim() } },
        '... on Card { id }',
      );
      await board.chooseNew(id);
      shell.tell(`Added ${id}.`);
    };
    shell.open(new Prompt(shell, { title: `New card on ${board.key}: a title, then any description below it`, send }));
  }
}

import { Injectable } from '@nestjs/common';
import { ErrorCode, McpError, type CallToolResult, type Tool } from '@modelcontextprotocol/sdk/types.js';
import { isNotNil, mapValues, omit, pickBy } from 'es-toolkit';
import type { WholeBoard } from '../../app/boards/board.js';
import { BoardsService } from '../../app/boards/boards.service.js';
import { ArtifactsService } from '../../app/cards/artifacts.service.js';
import { CardReader, inFull, type CardView, type WholeCardView } from '../../app/cards/card.reader.js';
import { CardSearch } from '../../app/cards/card.search.js';
import { CardsService } from '../../app/cards/cards.service.js';
import { Claims } from '../../app/cards/claims.js';
import { MovesService } from '../../app/cards/moves.service.js';
import { Splits } from '../../app/graph/splits.js';
import { LessonProposer } from '../../app/lessons/lesson.proposer.js';
import { TalkService } from '../../app/cards/talk.service.js';
import { Previews } from '../../app/previews/previews.js';
import { AgentKind } from '../../app/terminals/agent.kind.js';
import { Outage } from '../../infra/outage.js';
import { faultLog } from '../../infra/fault-log.js';
import { isReadOnly, type Actor } from '../../protocol/actor.js';
import { objectionToTool } from '../../protocol/authority.js';
import type { Step } from '../../protocol/browsing.js';
import { Schema } from '../../protocol/documents/schema.js';
import { forbidden, Refusal, unavailable } from '../../protocol/refusal.js';
import { specialistIn } from '../../protocol/turns.js';
import {
  artifactResult,
  askedResult,
  briefResult,
  browseResult,
  cardResult,
  gatesResult,
  handoverResult,
  lessonResult,
  moveResult,
  pageResult,
  refusalResult,
  savedResult,
  sentResult,
  splitResult,
} from './results.js';
import { TOOLS_IN_TERMINAL, TOOLS_OF_RUNS } from './run-tools.js';
import { describeTool, TOOL_NAMES, TOOLS, type ToolName } from './tools.js';

/** Each tool's schema requires those of these that the tool uses. */
interface Arguments {
  cardId: string;
  boardId: string;
  targetColumnId: string;
  kind: string;
  path: string;
  text: string;
  paths?: string[];
  question: string;
  choices?: string[];
  to: string;
  steps?: Step[];
  query?: string;
  lane?: string;
  cursor?: string;
  reason?: string;
  position?: number;
  add?: string[];
  remove?: string[];
}

const ARGUMENTS = mapValues(TOOLS, (tool) => {
  const required = tool.required.filter((name) => name in tool.arguments);
  return new Schema<Arguments>({
    type: 'object',
    properties: tool.arguments,
    required,
    additionalProperties: 'content' in tool,
  });
});

@Injectable()
export class Toolbox {
  constructor(
    private readonly cards: CardsService,
    private readonly claims: Claims,
    private readonly moves: MovesService,
    private readonly talk: TalkService,
    private readonly previews: Previews,
    private readonly splits: Splits,
    private readonly artifacts: ArtifactsService,
    private readonly lessons: LessonProposer,
    private readonly reader: CardReader,
    private readonly search: CardSearch,
    private readonly boards: BoardsService,
    private readonly terminals: AgentKind,
  ) {}

  /** Only what the token has a use for. */
  async list(actor: Actor): Promise<Tool[]> {
    if (actor.cardId === null) {
      const usable = TOOL_NAMES.filter((name) => !isReadOnly(actor) || 'readOnlyHint' in TOOLS[name].annotations);
      const board = actor.boardKey === null ? undefined : await this.boards.get(actor.boardKey);
      return usable
        .filter((name) => !(name in TOOLS_OF_RUNS))
        .map((name) => describeTool(name, undefined, board?.workflow));
    }
    const { specialist, workflow } = await this.partOf(actor);
    const names: readonly ToolName[] = actor.role === 'run' ? (specialist?.tools ?? []) : TOOLS_IN_TERMINAL;
    return names.map((name) => describeTool(name, specialist ?? undefined, workflow));
  }

  async call(actor: Actor, name: string, given: Record<string, unknown> = {}): Promise<CallToolResult> {
    const tool = TOOL_NAMES.find((one) => one === name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${name}.`);
    const objection = actor.role === 'run' && objectionToTool(tool, (await this.partOf(actor)).specialist, actor);
    if (objection) return refusalResult(forbidden(`${objection.message} ${objection.remedy}`));
    const ownCard = 'cardId' in TOOLS[tool].arguments ? actor.cardId : null;
    const args = ARGUMENTS[tool].read({ value: pickBy({ ...given, cardId: given.cardId ?? ownCard }, isNotNil) });
    if (args instanceof Refusal) return refusalResult(args);
    try {
      return await this.use(actor, tool, args);
    } catch (error) {
      if (error instanceof Outage) return refusalResult(unavailable(error.message));
      faultLog('mcp', { card: ownCard, run: actor.role === 'run' ? actor.id : undefined, tool })(error);
      return refusalResult(unavailable('A fault of the machine, not of this call. The cause is in the server’s log.'));
    }
  }

  private async partOf({ boardKey, lane = '', name }: Actor) {
    const board = await this.boards.get(boardKey ?? '');
    // Who writes the summary depends on how the card's repository delivers.
    const plays = ({ workflow }: WholeBoard) => specialistIn(workflow.lane(lane), name)?.id === name;
    const { workflow } = this.boards.viewsOf(board).find(plays) ?? board;
    return { workflow, specialist: specialistIn(workflow.lane(lane), name) };
  }

  private async use(actor: Actor, tool: ToolName, args: Arguments): Promise<CallToolResult> {
    const { cardId, boardId, targetColumnId: to, reason, position, kind, path } = args;
    switch (tool) {
      case 'get_card':
        return shapeCard(await this.reader.read(actor, cardId), cardResult);
      case 'get_brief':
        return shape(await this.terminals.briefFor(actor), briefResult);
      case 'search_cards':
        return shape(await this.search.search(actor, args), pageResult);
      case 'create_card':
        return shapeCard(await this.cards.create(actor, boardId, { fields: omit(args, ['boardId']) }), savedResult);
      case 'update_card':
        return shapeCard(await this.cards.edit(actor, cardId, { fields: omit(args, ['cardId']) }), savedResult);
      case 'claim_card':
        return shape(await this.claims.claim(actor, cardId), handoverResult);
      case 'attach_artifact':
        return shape(await this.artifacts.attach(actor, cardId, { kind, path }), artifactResult);
      case 'propose_lesson':
        return shape(await this.lessons.propose(actor, cardId, { paths: [], ...args }), lessonResult);
      case 'ask_person':
        return shape(await this.talk.ask(actor, cardId, args), askedResult);
      case 'message_card':
        return shape(await this.talk.message(actor, cardId, args), sentResult);
      case 'browse':
        return shape(await this.previews.browse(actor, cardId, args.steps), browseResult);
      case 'split_card':
        return shapeCard(await this.splits.split(actor, cardId, { fields: omit(args, ['cardId']) }), splitResult);
      case 'set_dependencies':
        return shapeCard(await this.cards.changeDependencies(actor, cardId, args), savedResult);
      case 'check_gates':
        return shape(await this.reader.gates(actor, cardId, to), gatesResult);
      case 'move_card':
        return shape(await this.moves.move(actor, cardId, { to, reason, position }), moveResult);
    }
  }
}

const shape = <T>(value: T | Refusal, toResult: (value: T) => CallToolResult) =>
  value instanceof Refusal ? refusalResult(value) : toResult(value);

const shapeCard = async (view: CardView | Refusal, toResult: (card: WholeCardView) => CallToolResult) =>
  shape(view instanceof Refusal ? view : await inFull(view), toResult);

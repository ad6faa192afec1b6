import { LLMock, type ChatCompletionRequest, type ChatMessage, type FixtureResponse } from '@copilotkit/aimock';
import { BROKEN_CHANGE, GOOD_CHANGE } from '../support/repository.js';
import { SAMPLE } from '../support/sample.js';
import { ModelGateway } from './model-gateway.js';
import type { Call, RealAgent } from './real-agents.js';

/** Chooses a call from the results of the earlier ones. If they give it nothing to go on, the turn ends. */
type Step = (agent: RealAgent, results: string[]) => Call | undefined;

export const HAND_IN = "git add src test && git commit -m 'Add percentage discounts'";
const MEND = "git commit -am 'Take the percentage off'";
/** Printed by the test that the first commit fails. */
export const FAILURE = 'AssertionError [ERR_ASSERTION]: the discount is wrong';

/** A request that an agent makes for itself, for a title or a memory, offers fewer tools than this. */
const FULL_TOOLSET = 8;

const shell =
  (command: string): Step =>
  (agent) =>
    agent.shell(command);
const call =
  (tool: string, input: object): Step =>
  (agent) => ({ name: agent.sluiceTool(tool), input });
const save = (section: string) => call('update_card', { [section]: SAMPLE[section] });
const move = (targetColumnId: string) => call('move_card', { targetColumnId });

/** Agents want whole paths, so the lane's first step is `pwd`. */
function write(files: Record<string, string>, path: string): Step {
  return (agent, [printed]) => {
    const folder = /\/[\w/.-]+\/worktrees\/[\w-]+/.exec(printed)?.[0];
    return folder ? agent.write(`${folder}/${path}`, files[path]) : undefined;
  };
}

function onceTold(text: string, step: Step): Step {
  return (agent, results) => (results.at(-1)?.includes(text) ? step(agent, results) : undefined);
}

const SCRIPT: Record<string, Step[]> = {
  backlog: [save('story'), move('todo')],
  todo: [save('plan'), move('dev')],
  dev: [
    shell('pwd'),
    write(BROKEN_CHANGE, 'test/discount.test.js'),
    write(BROKEN_CHANGE, 'src/discount.js'),
    shell(HAND_IN),
    save('report'),
    move('review'),
    onceTold(FAILURE, write(GOOD_CHANGE, 'src/discount.js')),
    shell(MEND),
    save('report'),
    move('review'),
  ],
  review: [call('get_card', {}), save('review'), move('done')],
  done: [save('summary')],
};

/** One request in which an agent asked what to do next on a card. */
export interface Turn {
  lane: string;
  model: string;
  /** The tools that were described in full. A deferred one is not among them. */
  tools: string[];
  results: string[];
  /** What it was charged, once it has been answered. */
  tokens: number;
}

/** How the model behaves on one board. */
export interface Part {
  agent: RealAgent;
  turns: Turn[];
  /** Comes before the script, and answers instead of it if it returns a response. */
  interfere?: (turn: Turn) => Promise<FixtureResponse | undefined> | FixtureResponse | undefined;
}

/**
 * The providers' APIs on loopback, with a script for a model. The next step follows from the request alone, so a
 * request that is repeated, or that asks for something else, uses up no step.
 */
export class ScriptedModel {
  gateway!: ModelGateway;
  private readonly parts = new Map<string, Part>();
  private readonly server = new LLMock({ host: '127.0.0.1', port: 0 });

  /** Returns its base URL. */
  async start(): Promise<string> {
    this.server.addFixture({ match: {}, response: (request) => this.answer(request) });
    this.gateway = new ModelGateway(await this.server.start());
    return this.gateway.start();
  }

  async stop(): Promise<void> {
    this.gateway.stop();
    await this.server.stop();
  }

  /** Returns the board's turns, as they come. */
  play(boardKey: string, agent: RealAgent, interfere?: Part['interfere']): Turn[] {
    const part = { agent, turns: [], interfere };
    this.parts.set(boardKey, part);
    return part.turns;
  }

  private async answer({ messages, model, tools: offered = [] }: ChatCompletionRequest): Promise<FixtureResponse> {
    const [, key = '', lane] = /card (\w+)-\d+, in lane (\w+)/.exec(messages.map(textOf).join('\n')) ?? [];
    const part = this.parts.get(key);
    if (!part || offered.length < FULL_TOOLSET) return { content: 'Percentage discounts' };

    const results = messages.filter(({ role }) => role === 'tool').map(textOf);
    const turn = { lane, model, tools: offered.map((tool) => tool.function.name), results, tokens: 0 };
    part.turns.push(turn);
    const instead = await part.interfere?.(turn);
    if (instead) return instead;

    // A move that is still pending is asked for again, which joins it.
    const stepsDone = results.filter((result) => !/\bpending: |"outcome\\?":\\?"pending/.test(result)).length;
    const next = SCRIPT[lane]?.[stepsDone]?.(part.agent, results);
    const usage = usageOf(1000 + 100 * results.length, 50);
    turn.tokens = usage.total_tokens;
    if (!next) return { content: 'That is all from me.', usage };
    const toolCalls = [{ name: next.name, arguments: JSON.stringify(next.input) }];
    return { content: `Step ${stepsDone + 1} in ${lane}.`, toolCalls, usage };
  }
}

const textOf = ({ content }: ChatMessage) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

/** Under each API's own names. */
const usageOf = (input: number, output: number) => ({
  ...{ input_tokens: input, output_tokens: output, total_tokens: input + output },
  ...{ prompt_tokens: input, completion_tokens: output },
  ...{ promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
});

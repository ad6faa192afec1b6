import { LLMock, type ChatCompletionRequest, type ChatMessage, type FixtureResponse } from '@copilotkit/aimock';
import { BROKEN_CHANGE, GOOD_CHANGE } from '../support/repository.js';
import { SAMPLE } from '../support/sample.js';

/** Chooses a call from the results of the earlier ones. If they give it nothing to go on, the turn ends. */
type Step = (results: string[]) => { name: string; input: object } | undefined;

export const HAND_IN = "git add src test && git commit -m 'Add percentage discounts'";
export const MEND = "git commit -am 'Take the percentage off'";
/** Printed by the test that the first commit fails. */
export const FAILURE = 'AssertionError [ERR_ASSERTION]: the discount is wrong';

const call = (name: string, input: object) => () => ({ name, input });
const shell = (command: string) => call('Bash', { command });
const save = (section: string) => call('mcp__sluice__update_card', { [section]: SAMPLE[section] });
const move = (targetColumnId: string) => call('mcp__sluice__move_card', { targetColumnId });

/** Claude names its folder in a message that the mock leaves out, so the lane's first step is `pwd`. */
function write(files: Record<string, string>, path: string): Step {
  return ([folder]) =>
    /^\/.+\/worktrees\/[\w-]+$/.test(folder)
      ? { name: 'Write', input: { file_path: `${folder}/${path}`, content: files[path] } }
      : undefined;
}

function onceTold(text: string, step: Step): Step {
  return (results) => (results.at(-1)?.includes(text) ? step(results) : undefined);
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
  review: [call('mcp__sluice__get_card', {}), save('review'), move('done')],
  done: [save('summary')],
};

/** One request in which Claude asked what to do next on a card. */
export interface Turn {
  lane: string;
  /** The tools that were described in full. A deferred one is not among them. */
  tools: string[];
  results: string[];
}

/**
 * Anthropic's API on loopback, with a script for a model. The next step follows from the request alone, so a request
 * that is repeated, or that asks for something else such as a title, uses up no step.
 */
export class ScriptedModel {
  readonly turns: Turn[] = [];
  private readonly server = new LLMock({ host: '127.0.0.1', port: 0 });

  /** Returns its base URL. */
  start(): Promise<string> {
    return this.server.addFixture({ match: {}, response: (request) => this.answer(request) }).start();
  }

  stop(): Promise<void> {
    return this.server.stop();
  }

  private answer(request: ChatCompletionRequest): FixtureResponse {
    const everything = request.messages.map(textOf).join('\n');
    const lane = /card \S+, in lane (\w+)/.exec(everything)?.[1];
    const tools = (request.tools ?? []).map((tool) => tool.function.name);
    if (!lane || !tools.includes('Bash')) return { content: 'Percentage discounts' };

    const results = request.messages.filter(({ role }) => role === 'tool').map(textOf);
    this.turns.push({ lane, tools, results });

    // A move that is still pending is asked for again, which joins it.
    const stepsDone = results.filter((result) => !/^(pending:|\{"outcome":"pending")/.test(result)).length;
    const next = SCRIPT[lane]?.[stepsDone]?.(results);
    if (!next) return { content: 'That is all from me.' };
    return {
      content: `Step ${stepsDone + 1} in ${lane}.`,
      toolCalls: [{ name: next.name, arguments: JSON.stringify(next.input) }],
    };
  }
}

const textOf = ({ content }: ChatMessage) => (typeof content === 'string' ? content : '');

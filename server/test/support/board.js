import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENTS } from './clients.js';
import { commit, createRepository, GOOD_CHANGE } from './repository.js';
import { APPROVAL, PLAN, REPORT, SAMPLE, STORY } from './sample.js';
import { ROOT, scratchFolder } from './scratch.js';
import { troupeMember } from './troupe.js';

/** The default tests need only Node and git. Set this to `sandbox` to run them all there. */
const EXECUTOR = process.env.SLUICE_TEST_EXECUTOR ?? 'host';

let boards = 0;

/** Throws if a step that only sets the scene was refused. */
export async function must(answer) {
  const value = await answer;
  if (value.error || (value.outcome && value.outcome !== 'moved')) throw new Error(`Refused: ${JSON.stringify(value)}`);
  return value;
}

/** A board on a new repository unless it is given one, with a person and two outside agents who reach it through one interface. */
export class TestBoard {
  /**
   * It is manual unless it is given `agent`, or a `script` for the scripted agent to follow. On the host that agent is one
   * of the troupe, unless `ownProcess` is set, as a test of what becomes of its process or its children must.
   */
  static async create(
    sluice,
    { via = 'graphql', files, repo, script, ownProcess, executor = EXECUTOR, ...settings } = {},
  ) {
    const board = Object.assign(new TestBoard(), { sluice, via, key: `B${++boards}` });
    board.troupe = executor === 'host' && !ownProcess && process.env.SLUICE_TEST_TROUPE;
    board.repo = repo ?? createRepository(scratchFolder(sluice.folder), files);
    const agent = script ? await board.addScriptedAgent(script) : settings.agent;

    if (executor !== 'host') settings.settings = { sandbox: { writable: [sluice.shared] }, ...settings.settings };

    const operation = `mutation ($key: String!, $repo: String!, $manual: Boolean, $agent: String, $workflowYaml: String, $maxRuns: Int,
        $executor: String, $settings: JSON, $workflow: String) {
      createBoard(key: $key, repo: $repo, manual: $manual, agent: $agent, workflowYaml: $workflowYaml, maxRuns: $maxRuns,
        executor: $executor, settings: $settings, workflow: $workflow) {
        ... on Board { key } ... on Refusal { code message } } }`;
    await must(
      sluice.owner.request(operation, {
        key: board.key,
        repo: board.repo,
        manual: !agent,
        executor,
        ...settings,
        agent,
      }),
    );
    board.person = await board.client('member');
    board.builder = await board.client('agent', 'builder');
    board.reviewer = await board.client('agent', 'reviewer');
    return board;
  }

  async client(role, name = role) {
    return new CLIENTS[this.via](this.sluice.url, await this.sluice.token(role, { name, board: this.key }));
  }

  async addScriptedAgent(script) {
    const id = this.key.toLowerCase();
    const path = join(this.sluice.folder, `${id}.yaml`);
    writeFileSync(path, JSON.stringify(script));
    const operation = `mutation ($id: String!, $command: String!, $args: [String!]) {
      addAgent(id: $id, command: $command, args: $args) { ... on Agent { id } ... on Refusal { code message } } }`;
    const alone = { command: process.execPath, args: [join(ROOT, 'server/dist/agent/scripted/main.js'), path] };
    const launch = this.troupe ? troupeMember(this.troupe, path) : alone;
    return (await must(this.sluice.owner.request(operation, { id, ...launch }))).id;
  }

  /** Returns the new card's id. */
  async card(fields = {}) {
    return (await must(this.person.create(this.key, { title: SAMPLE.title, ...fields }))).id;
  }

  /** `plan` is laid over the sample's, of which only the first verify command is kept, to save time. */
  async cardInTodo(plan) {
    const id = await this.card({ story: STORY, plan: { ...PLAN, verify: PLAN.verify.slice(0, 1), ...plan } });
    await must(this.person.move(id, 'todo'));
    return id;
  }

  /** Claimed by the builder, with nothing done yet. */
  async cardInDev(plan) {
    const id = await this.cardInTodo(plan);
    await must(this.person.move(id, 'dev'));
    const { worktree } = await must(this.builder.claim(id));
    return { id, worktree };
  }

  /** Committed and reported, and still in Dev. */
  async cardBuilt(files = GOOD_CHANGE, plan) {
    const card = await this.cardInDev(plan);
    const head = commit(card.worktree, files);
    await must(this.builder.update(card.id, { report: REPORT }));
    return { ...card, commit: head };
  }

  async cardInReview(files, plan) {
    const card = await this.cardBuilt(files, plan);
    await must(this.builder.move(card.id, 'review'));
    return card;
  }

  /** The reviewer still holds it. */
  async cardReviewed({ files, plan, review = APPROVAL } = {}) {
    const card = await this.cardInReview(files, plan);
    await must(this.reviewer.claim(card.id));
    await must(this.reviewer.update(card.id, { review }));
    return card;
  }
}

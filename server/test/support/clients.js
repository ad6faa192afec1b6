// Two clients with the same methods, so that one test can run through either interface.
// A refusal of any kind comes back as `{ error: { code, message, gate } }`.

const GATE = 'gate state message remedy commit output';
/** All but the gates, for which the server would look at the worktree with git. */
export const UNJUDGED = `id lane version title description priority labels story plan report review summary activity
  attention { reason message } delivery { state commit } question { id kind text } waivers { kind name reason by }
  pendingMove { id to commit } usage { seconds tokens usd }
  runs { id specialist state agent model holder message usage { seconds tokens usd } } history { type by text }`;
const CARD = `${UNJUDGED} gates { ${GATE} }`;
const REFUSAL = '... on Refusal { code message gate }';

export class GraphqlClient {
  constructor(url, token) {
    this.url = url;
    this.token = token;
  }

  get headers() {
    return this.token ? { authorization: `Bearer ${this.token}` } : {};
  }

  /** The value of the operation's one field. */
  async request(query, variables) {
    const response = await fetch(`${this.url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...this.headers },
      body: JSON.stringify({ query, variables }),
    });
    const { data, errors } = await response.json();
    if (errors) return { error: { code: errors[0].extensions?.code, message: errors[0].message } };
    const [value] = Object.values(data);
    return value?.code ? { error: value } : value;
  }

  get(cardId, fields = CARD) {
    return this.request(`query ($cardId: String!) { card(cardId: $cardId) { ${fields} } }`, { cardId });
  }

  search(boardId, filters = {}) {
    const operation = `query ($boardId: String!, $query: String, $lane: String, $cursor: String) {
      cards(boardId: $boardId, query: $query, lane: $lane, cursor: $cursor) { cards { id lane title } nextCursor } }`;
    return this.request(operation, { boardId, ...filters });
  }

  create(boardId, fields) {
    const operation = `mutation ($boardId: String!, $fields: JSON) {
      createCard(boardId: $boardId, fields: $fields) { ... on Card { ${CARD} } ${REFUSAL} } }`;
    return this.request(operation, { boardId, fields });
  }

  update(cardId, fields, version) {
    const operation = `mutation ($cardId: String!, $fields: JSON, $version: Int) {
      updateCard(cardId: $cardId, fields: $fields, version: $version) { ... on Card { ${CARD} } ${REFUSAL} } }`;
    return this.request(operation, { cardId, fields, version });
  }

  claim(cardId) {
    const operation = `mutation ($cardId: String!) {
      claimCard(cardId: $cardId) { ... on Claim { worktree branch brief } ${REFUSAL} } }`;
    return this.request(operation, { cardId });
  }

  gates(cardId, to) {
    const operation = `query ($cardId: String!, $to: String) { checkGates(cardId: $cardId, targetColumnId: $to) { ${GATE} } }`;
    return this.request(operation, { cardId, to });
  }

  move(cardId, to, options = {}) {
    const operation = `mutation ($cardId: String!, $to: String!, $reason: String, $position: Int, $after: String, $from: String, $wait: Boolean! = true) {
      moveCard(cardId: $cardId, targetColumnId: $to, reason: $reason, position: $position, after: $after, from: $from, wait: $wait) {
        ... on Move { outcome lane requestId unmet { ${GATE} } } ${REFUSAL} } }`;
    return this.request(operation, { cardId, to, ...options });
  }

  awaitMove(cardId, requestId) {
    const operation = `query ($cardId: String!, $requestId: Int!) {
      awaitMove(cardId: $cardId, requestId: $requestId) { outcome lane unmet { ${GATE} } } }`;
    return this.request(operation, { cardId, requestId });
  }

  /** `verb` is stop, retry, approve, pause, resume, archive or restore. */
  steer(verb, cardId) {
    return this.request(
      `mutation ($cardId: String!) { ${verb}Card(cardId: $cardId) { ... on Card { ${CARD} } ${REFUSAL} } }`,
      { cardId },
    );
  }

  waive(cardId, name, { reason = 'Agreed with the team.', isMetric = false } = {}) {
    const operation = `mutation ($cardId: String!, $name: String!, $reason: String!, $isMetric: Boolean!) {
      waive(cardId: $cardId, name: $name, reason: $reason, isMetric: $isMetric) { ... on Card { ${CARD} } ${REFUSAL} } }`;
    return this.request(operation, { cardId, name, reason, isMetric });
  }

  attach(cardId, kind, path) {
    const operation = `mutation ($cardId: String!, $kind: String!, $path: String!) {
      attachArtifact(cardId: $cardId, kind: $kind, path: $path) { ... on Artifact { id } ${REFUSAL} } }`;
    return this.request(operation, { cardId, kind, path });
  }

  answer(cardId, answer, questionId) {
    const operation = `mutation ($cardId: String!, $answer: String!, $questionId: Int) {
      answerCard(cardId: $cardId, answer: $answer, questionId: $questionId) { ... on Card { ${CARD} } ${REFUSAL} } }`;
    return this.request(operation, { cardId, answer, questionId });
  }

  async history(cardId) {
    return (
      await this.request('query ($cardId: String!) { history(cardId: $cardId) { lines { type by text } } }', { cardId })
    ).lines;
  }

  evidence(cardId) {
    return this.request(
      'query ($cardId: String!) { evidence(cardId: $cardId) { kind outcome summary commit by detail } }',
      { cardId },
    );
  }

  transcript(runId) {
    return this.request('query ($runId: String!) { transcript(runId: $runId) { seq kind text status output } }', {
      runId,
    });
  }
}

export class McpClient {
  constructor(url, token, path = '/mcp') {
    this.token = token;
    this.endpoint = new URL(path, url);
  }

  /** The SDK's own client. */
  connected() {
    return (this.connecting ??= this.connect());
  }

  /** Jest loads every module anew for each file, and most files never use the SDK. */
  async connect() {
    const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
    const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
    const headers = this.token ? { authorization: `Bearer ${this.token}` } : {};
    // The SDK gives every request one abort signal, whose listeners pile up and warn during a benchmark.
    const unsignalled = (target, init) => fetch(target, { ...init, signal: undefined });
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(this.endpoint, { requestInit: { headers }, fetch: unsignalled }),
    );
    return client;
  }

  async call(name, args) {
    let result;
    try {
      result = await (await this.connected()).callTool({ name, arguments: args });
    } catch (error) {
      if (error.code === 401) return { error: { code: 'unauthenticated', message: error.message } };
      throw error;
    }
    const { structuredContent: answer, isError = false } = result;
    if (isError !== Boolean(answer.error ?? answer.outcome === 'refused')) {
      throw new Error(`isError is ${isError} for ${JSON.stringify(answer)}`);
    }
    return answer;
  }

  get = (cardId) => this.call('get_card', { cardId });
  search = (boardId, filters) => this.call('search_cards', { boardId, ...filters });
  create = (boardId, fields) => this.call('create_card', { boardId, ...fields });
  update = (cardId, fields) => this.call('update_card', { cardId, ...fields });
  claim = (cardId) => this.call('claim_card', { cardId });
  attach = (cardId, kind, path) => this.call('attach_artifact', { cardId, kind, path });
  move = (cardId, targetColumnId, options) => this.call('move_card', { cardId, targetColumnId, ...options });

  async gates(cardId, targetColumnId) {
    const answer = await this.call('check_gates', { cardId, targetColumnId });
    return answer.gates ?? answer;
  }
}

export const CLIENTS = { mcp: McpClient, graphql: GraphqlClient };

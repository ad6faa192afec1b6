import { join } from 'node:path';
import { createRequire } from 'node:module';
import { openForge } from '../../src/infra/forges/forges.js';
import { forgeContract } from '../support/forges/contract.js';
import { FORGE_APIS } from '../support/forges/github-description.js';
import { startGitHub } from '../support/forges/github.js';
import { startGitLab } from '../support/forges/gitlab.js';
import { ROOT } from '../support/scratch.js';
import { tour } from './forge-apis/gitlab-tour.js';

test("the GitHub mock fails its test on a call or an answer that GitHub's description does not allow", async () => {
  const mock = await startGitHub();
  const call = (method, path, body) =>
    fetch(`${mock.url}/api/v3/repos/team/shop${path}`, {
      method,
      headers: { authorization: `Bearer ${mock.token}` },
      body: JSON.stringify(body),
    });
  await call('GET', '/pulls?source_branch=card');
  await call('GET', '/pulls?state=opened');
  await call('POST', '/pulls', { head: 'card' });
  await call('POST', '/statuses/abc', { state: 'success', name: 'proof' });
  await call('GET', '/merge_requests');
  const number = await mock.openIssue({ title: 7 });
  await call('GET', `/issues/${number}`);
  mock.dialect.views.issue = () => ({ iid: number });
  await call('GET', `/issues/${number}`);

  const { message } = await mock.stop().catch((error) => error);
  expect(message.split('\n').slice(1)).toEqual(
    [
      'has no query parameter source_branch',
      'state must be equal to one of the allowed values',
      "request must have required property 'base'",
      'request has no field name',
      'the mock has no such route',
      'response/title must be string',
      'response has no field iid',
    ].map((fault) => expect.stringContaining(fault)),
  );
});

/** Each route that was called, alone and with each field that it was sent. */
const usesOf = ({ calls }) =>
  new Set(calls.flatMap(({ route, fields }) => [route, ...fields.map((field) => `${route} ${field}`)]));
const unproven = (used, proven) => [...used].filter((use) => !proven.has(use) && !/ (per_)?page$/.test(use));

/** The compiler's complaints about the tour, and about each of these values as the tour's answers. */
function typeErrorsIn(...values) {
  const ts = createRequire(import.meta.url)('typescript');
  const sources = new Map(
    values.map((value, index) => [
      join(ROOT, FORGE_APIS, `answers-${index}.ts`),
      `export const answers: import('./gitlab-tour.js').Answers = ${JSON.stringify(value)};`,
    ]),
  );
  const options = {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    skipLibCheck: true,
    types: [],
    lib: ['lib.es2022.d.ts'],
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (file) => sources.get(file) ?? readFile(file);
  const program = ts.createProgram([...sources.keys()], options, host);
  return [join(ROOT, FORGE_APIS, 'gitlab-tour.ts'), ...sources.keys()].map((file) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(file))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n')),
  );
}

test("the GitLab mock has Gitbeaker's routes and types, and Sluice sends nothing that Gitbeaker does not", async () => {
  const [mock, used] = await Promise.all([startGitLab(), startGitLab()]);
  try {
    mock.pageSize = 1;
    const commit = await mock.push('team/card', { 'NOTES.md': 'A change\n' });
    await mock.check(commit, { state: 'failed', summary: 'One failed', log: 'No.' });
    const issue = await mock.openIssue({ title: 'One', body: 'Text', labels: ['sluice'] });
    const onOpened = (number) => {
      mock.request(number).pipeline = commit;
      const comments = [{ path: 'NOTES.md', line: 1, text: 'Here' }];
      return mock.review(number, { verdict: 'changes_requested', text: 'No', comments });
    };
    const scene = { url: mock.url, token: mock.token, project: mock.address.repository, branch: 'team/card' };
    const answers = await tour({ ...scene, commit, job: mock.checks[0].id, issue, onOpened });
    expect(answers.notes).toHaveLength(4);
    const proven = usesOf(mock);
    expect(unproven(Object.keys(mock.dialect.routes), proven)).toEqual([]);

    const forge = openForge(used.address, used.credentials);
    await forgeContract(forge, used);
    for (const secret of ['old', 'new']) await forge.subscribe(`${used.url}/hook`, secret);
    expect(unproven(usesOf(used), proven)).toEqual([]);
    await fetch(`${used.url}/api/v4/users?login=lead`);
    expect(unproven(usesOf(used), proven)).toEqual(['GET /users login']);

    const wrong = { request: { iid: '1' }, issue: { number: 1 } };
    expect(typeErrorsIn(answers, wrong)).toEqual([
      [],
      [],
      [
        expect.stringContaining("'string' is not assignable to type 'number'"),
        expect.stringContaining(`'"number"' does not exist`),
      ],
    ]);
  } finally {
    await Promise.all([mock.stop(), used.stop()]);
  }
});

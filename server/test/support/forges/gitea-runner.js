import { setTimeout as delay } from 'node:timers/promises';

/** With this in a commit, Gitea Actions queues one job for each push to a branch other than `main`. */
export const WORKFLOW = {
  '.gitea/workflows/ci.yaml': `name: CI
on: { push: { branches-ignore: [main] } }
jobs:
  unit: { runs-on: tests, steps: [{ run: node test/all.js }] }
`,
};

/**
 * Takes the repository's next job as a runner would, and ends it with this log. It runs nothing.
 * Only an owner's token finds the log: `gitea.tokenOf('lead')`.
 */
export async function finishJob(repository, { result, log }) {
  const call = async (method, body, headers) => {
    const response = await fetch(`${repository.gitea.url}/api/actions/runner.v1.RunnerService/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`Gitea refused ${method}: ${await response.text()}`);
    return response.json();
  };
  const { token } = await repository.api('POST', '/actions/runners/registration-token');
  const { runner } = await call('Register', { name: 'tests', token, labels: ['tests'] });
  const asRunner = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };

  let task;
  for (let tries = 0; !({ task } = await call('FetchTask', {}, asRunner)).task; tries++) {
    if (tries === 400) throw new Error('Gitea queued no job.');
    await delay(50);
  }
  const time = new Date().toISOString();
  const rows = log.split('\n').map((content) => ({ time, content }));
  await call('UpdateLog', { taskId: task.id, index: 0, rows, noMore: true }, asRunner);
  const state = { id: task.id, result: `RESULT_${result.toUpperCase()}`, stoppedAt: time };
  await call('UpdateTask', { state }, asRunner);
}

import { openForge } from '../../src/infra/forges/forges.js';
import { forgeContract } from '../support/forges/contract.js';
import { startGitHub } from '../support/forges/github.js';
import { startGitLab } from '../support/forges/gitlab.js';

let mock;
afterEach(() => mock.stop());

test.each([
  ['GitHub, with a token', () => startGitHub()],
  ['GitHub Enterprise Server, as an App', () => startGitHub({ edition: 'ghes-3.17', app: true })],
  ['GitLab', () => startGitLab()],
])('%s keeps the contract, one item a page', async (_, start) => {
  mock = await start();
  mock.pageSize = 1;
  await forgeContract(openForge(mock.address, (mock.app ?? mock).credentials), mock);
});

import { messageOf } from '../../protocol/text.js';
import { KEY_IS_LOST, type Connections } from '../forge/connections.js';
import { failed, found, type Finding } from './finding.js';

/** Asks each repository's forge for its repository, with the stored credential. */
export function checkForges(connections: Connections): Promise<Finding[]> {
  const findings = connections.labels().map(async ({ repositoryKey: key, address: { url, repository } }) => {
    const [check, remedy] = [`forge of ${key}`, `To give it a new credential: sluice forge connect ${key}`];
    const connection = await connections.of(key);
    if (!connection) return failed(check, KEY_IS_LOST, remedy);
    return connection.forge.repository().then(
      ({ canPush }) => found(check, 'ok', `Can ${canPush ? 'write to' : 'only read'} ${url}/${repository}`),
      (error: unknown) => failed(check, messageOf(error), remedy),
    );
  });
  return Promise.all(findings);
}

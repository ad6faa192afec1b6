import { messageOf } from '../../protocol/text.js';
import { KEY_IS_LOST, type Connections } from '../forge/connections.js';
import { failed, found, type Finding } from './finding.js';

/** Asks each board's forge for its repository, with the stored credential. */
export function checkForges(connections: Connections): Promise<Finding[]> {
  const findings = connections.labels().map(async ({ boardKey, address: { url, repository } }) => {
    const [check, remedy] = [`forge of ${boardKey}`, `To give it a new credential: sluice forge connect ${boardKey}`];
    const connection = await connections.of(boardKey);
    if (!connection) return failed(check, KEY_IS_LOST, remedy);
    return connection.forge.repository().then(
      ({ canPush }) => found(check, 'ok', `Can ${canPush ? 'write to' : 'only read'} ${url}/${repository}`),
      (error: unknown) => failed(check, messageOf(error), remedy),
    );
  });
  return Promise.all(findings);
}

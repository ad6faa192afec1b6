import { ForgeError, type Credentials, type Forge, type ForgeAddress } from './forge.js';
import { Gitea } from './gitea/gitea.js';
import { GitHub } from './github/github.js';
import { GitLab } from './gitlab/gitlab.js';

/** It makes no call. Keep the result: it holds the ETags, the rate limit and an App's token. */
export function openForge(address: ForgeAddress, credentials: Credentials): Forge {
  if (address.kind === 'github') return new GitHub(address, credentials);
  if (!('token' in credentials)) throw new ForgeError('Only GitHub has Apps. Connect with a token.', null);
  switch (address.kind) {
    case 'gitlab':
      return new GitLab(address, credentials.token);
    case 'gitea':
      return new Gitea(address, credentials.token);
  }
}

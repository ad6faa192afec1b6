export const KINDS: Partial<Record<string, { name: string; token: string }>> = {
  github: {
    name: 'GitHub',
    token: 'With the repo scope, or write access to contents, pull requests, issues and statuses.',
  },
  gitlab: { name: 'GitLab', token: 'With the api scope.' },
  gitea: { name: 'Gitea or Forgejo', token: 'With the scopes write:repository and write:issue.' },
};

export const KINDS: Partial<Record<string, { name: string; token: string }>> = {
  github: { name: 'GitHub', token: 'A classic one, with the repo scope.' },
  gitlab: { name: 'GitLab', token: 'With the api scope.' },
  gitea: { name: 'Gitea or Forgejo', token: 'With the scopes write:repository and write:issue.' },
};

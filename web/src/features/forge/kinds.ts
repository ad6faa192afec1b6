export const KINDS: Partial<Record<string, { name: string; token: string }>> = {
  github: {
    name: 'GitHub',
    token:
      'Classic, with the repo scope. Or fine-grained, to write Contents, Pull requests, Commit statuses and Issues, and read Actions.',
  },
  gitlab: { name: 'GitLab', token: 'With the api scope.' },
  gitea: { name: 'Gitea or Forgejo', token: 'With the scopes write:repository and write:issue.' },
};

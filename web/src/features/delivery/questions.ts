import type { Terms } from './delivery.operations';

interface Question {
  name: keyof Terms['delivery'];
  title: string;
  options: { value: string; title: string; detail: string; needs?: 'forge' | 'requests' }[];
}

/** The delivery settings, in words. */
export const questionsOf = (base: string): Question[] => [
  {
    name: 'by',
    title: 'How it gets there',
    options: [
      {
        value: 'push',
        title: 'Push',
        detail: `Sluice pushes to ${base} itself. In a checkout of your own, it never touches what you have not committed.`,
      },
      {
        value: 'pull_request',
        title: 'Pull request',
        detail:
          'Sluice opens one on GitHub, GitLab, Gitea or Forgejo, and merges it there. Only with a forge connected.',
        needs: 'forge',
      },
    ],
  },
  {
    name: 'method',
    title: 'What history shows',
    options: [
      { value: 'merge', title: 'Merge', detail: 'All the card’s commits, and a merge commit that names the card.' },
      { value: 'squash', title: 'Squash', detail: 'One commit with the whole change, which names the card.' },
    ],
  },
  {
    name: 'start',
    title: 'When it starts',
    options: [
      { value: 'person', title: 'When a person says so', detail: 'Nothing is pushed or merged until someone asks.' },
      {
        value: 'publish',
        title: 'Open the pull request at once',
        detail: 'It opens as soon as the card is Done, and a person lands or merges it. Only with pull requests.',
        needs: 'requests',
      },
      {
        value: 'land',
        title: 'Land at once',
        detail: `Each card that reaches Done from now on goes into ${base}. Nobody is asked, unless a gate wants an approval.`,
      },
    ],
  },
  {
    name: 'ci',
    title: 'What must pass',
    options: [
      {
        value: 'false',
        title: 'Sluice’s own checks',
        detail: `Sluice runs them again on the change joined with ${base}. If they fail, the card goes back to be mended.`,
      },
      {
        value: 'true',
        title: 'Sluice’s own checks, and your CI',
        detail: 'Sluice also pushes the card’s branch, and waits for CI to pass on it.',
      },
    ],
  },
];

const role = (value: string, label: string, may: string) => ({ value, label, may });

export const PERSON_ROLES = [
  role('admin', 'Admin', 'Does what a member does, waives gates, and manages settings, people and tokens.'),
  role('member', 'Member', 'Writes, moves, reviews and approves cards, and answers agents.'),
  role('viewer', 'Viewer', 'Reads everything, and changes nothing.'),
];

export const TOKEN_ROLES = [
  role('agent', 'Agent', 'An outside agent, which claims a card and does that lane’s work.'),
  role('ci', 'CI', 'Reads, and posts the results of checks.'),
  ...PERSON_ROLES,
  role('metrics', 'Metrics', 'Reads /metrics for Prometheus, and nothing else.'),
];

export const roleNamed = (name: string) => TOKEN_ROLES.find(({ value }) => value === name) ?? role(name, name, '');

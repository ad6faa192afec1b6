export const WORKTREES = { type: 'object', additionalProperties: false, properties: {} } as const;

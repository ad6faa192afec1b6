export const SANDBOX = { type: 'object', additionalProperties: false, properties: {} } as const;

export const PERMISSIONS = { type: 'object', additionalProperties: false, properties: {} } as const;

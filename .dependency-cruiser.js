const server = (folders) => `^server/src/(${folders})/`;

const forbid = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    forbid(
      'no-cycles',
      'No file imports itself, however indirectly.',
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    ),
    {
      ...forbid(
        'no-capability-cycles',
        'Capabilities form no cycle.',
        { path: '^server/src/app/[^/]+$' },
        { circular: true },
      ),
      scope: 'folder',
    },
    forbid(
      'protocol-is-pure',
      'The protocol does no I/O, and knows nothing of the rest.',
      { path: server('protocol') },
      {
        pathNot: [
          server('protocol'),
          '^(node:)?(buffer|crypto|path|vm)$',
          'node_modules/(ajv|ajv-formats|yaml|es-toolkit|ipaddr[.]js|json-schema-to-ts|picomatch|unbash)/',
        ],
      },
    ),
    forbid(
      'fitness-stands-alone',
      'The fitness engine needs no server.',
      { path: server('fitness') },
      { path: [server('app|infra|api|cli|agent'), 'node_modules/(@nestjs|@prisma|pg|bullmq)/'] },
    ),
    forbid(
      'infra-is-below-app',
      'Imports run api, cli → app → infra.',
      { path: server('infra') },
      { path: server('app|api|cli|agent') },
    ),
    forbid(
      'app-is-below-api',
      'Imports run api, cli → app → infra.',
      { path: server('app') },
      { path: server('api|cli|agent') },
    ),
    forbid(
      'api-has-no-rules',
      'The API parses, calls app and shapes the answer.',
      { path: server('api') },
      { path: [server('cli|agent|infra/(database|git|queue|executors|acp)|protocol/commands'), 'card\\.door\\.ts$'] },
    ),
    forbid(
      'one-door',
      'Only the door turns events into a card.',
      { path: '^server/src/', pathNot: 'card\\.door\\.ts$' },
      { path: 'protocol/evolve\\.ts$' },
    ),
    forbid(
      'agents-are-outsiders',
      'The agents that ship with Sluice reach it only through ACP and MCP.',
      { path: server('agent') },
      { path: server('app|infra|api|cli') },
    ),
    forbid(
      'mcp-sdk-stays-put',
      'The MCP SDK is used in one place on each side.',
      { path: '^server/src/', pathNot: server('api/mcp|agent') },
      { path: 'node_modules/@modelcontextprotocol/' },
    ),
    forbid('web-has-no-rules', 'The web app shows what the server sends.', { path: '^web/' }, { path: '^server/' }),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '/generated/'] },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'types', 'default'],
    },
  },
};

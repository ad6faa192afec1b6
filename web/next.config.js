import { join } from 'node:path';

/** @type {import('next').NextConfig} */
export default {
  output: 'export',
  // `npm run typecheck` does this, and a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  turbopack: { root: join(import.meta.dirname, '..') },
  agentRules: false,
};

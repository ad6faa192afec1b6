import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import fastifyStatic from '@fastify/static';
import { memoize } from 'es-toolkit';
import type { FastifyInstance } from 'fastify';
import { shipped } from '../../infra/config/paths.js';

const ROOT = shipped('web/out');

/** Serves the built web app. A file whose name holds its hash is kept for good, and no other is kept at all. */
export async function serveWebApp(fastify: FastifyInstance): Promise<void> {
  await fastify.register(fastifyStatic, {
    root: ROOT,
    preCompressed: true,
    cacheControl: false,
    setHeaders(reply, path) {
      if (path.endsWith('.html')) void reply.header('content-security-policy', policyFor(readFileSync(path, 'utf8')));
      if (relative(ROOT, path).startsWith('_next/static/')) {
        void reply.header('cache-control', 'public, max-age=31536000, immutable');
      }
    },
  });
}

const hashOf = (code: string) => `'sha256-${createHash('sha256').update(code).digest('base64')}'`;

/** Scripts that the app writes into the frame where it draws diagrams. The frame inherits the page's policy. */
const FRAMED = join(ROOT, '_next/static/media');
const hashOfFramed = memoize((name: string) => hashOf(readFileSync(join(FRAMED, name), 'utf8')));

/** Cards hold agents' text, which must never run, or make a browser call another site. */
function policyFor(html: string): string {
  const hashes = [...html.matchAll(/<script\b[^>]*>(.*?)<\/script>/gs)].flatMap(([, code]) =>
    code ? [hashOf(code)] : [],
  );
  const framed = readdirSync(FRAMED).filter((name) => name.endsWith('.js'));
  return [
    "default-src 'self'",
    ["script-src 'self'", ...hashes, ...framed.map((name) => hashOfFramed(name))].join(' '),
    // CodeMirror and Radix write style elements as they run.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

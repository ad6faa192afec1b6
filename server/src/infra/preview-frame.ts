import { once } from 'node:events';
import { createServer } from 'node:http';
import { holdPort } from './executors/ports.js';

/** A browser tries both for a `.localhost` name, so the preview could answer in the page's place on one left free. */
const LOOPBACKS = ['127.0.0.1', '::1'];
const NO_SUCH_ADDRESS = ['EADDRNOTAVAIL', 'EAFNOSUPPORT'];

/** Neither top navigation nor pop-ups: those are the requests with which a `SameSite=Lax` cookie crosses sites. */
const SANDBOX = 'allow-scripts allow-same-origin allow-forms allow-modals allow-downloads';

const pageOf = (cardId: string, inner: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>Preview of ${cardId}</title>
<body style="margin: 0; height: 100dvh; display: flex; flex-direction: column; font: 12px system-ui">
<p style="margin: 0; padding: 6px 12px; border-bottom: 1px solid GrayText">
  This frame keeps <b>${cardId}</b> from your sign-in, so open none of its links in a new tab. If it needs a tab of its own,
  use <code style="user-select: all">${inner}</code> in a private window.
</p>
<iframe title="Preview" src="${inner}" sandbox="${SANDBOX}" style="flex: 1; border: 0; color-scheme: light; background: white"></iframe>
`;

/**
 * Holds a port for a preview, and serves the page through which a person sees it. A browser sends Sluice's cookie to
 * every port of Sluice's host, so the page has a host of its own, which means loopback, and keeps the preview on it.
 */
export async function serveFrame(cardId: string): Promise<{ port: number; url: string; close: () => void }> {
  const [preview, page] = [await holdPort(), await holdPort()];
  const urlOf = (port: number) => `http://${cardId.toLowerCase()}.localhost:${port}/`;
  const inner = urlOf(preview.port);
  const headers = {
    'content-type': 'text/html',
    'cache-control': 'no-store',
    'content-security-policy': `default-src 'none'; style-src 'unsafe-inline'; frame-src ${inner}; frame-ancestors 'none'`,
  };
  const closing = new AbortController();
  const close = () => {
    closing.abort();
    preview.release();
    page.release();
  };
  for (const host of LOOPBACKS) {
    const server = createServer((_, response) => response.writeHead(200, headers).end(pageOf(cardId, inner)));
    // A connection that a browser has opened ahead of need would keep Sluice from exiting.
    server.on('connection', (socket) => socket.unref());
    await once(server.listen({ host, port: page.port, signal: closing.signal }), 'listening').catch(
      (error: unknown) => {
        if (NO_SUCH_ADDRESS.includes((error as NodeJS.ErrnoException).code ?? '')) return;
        close();
        throw error;
      },
    );
  }
  return { port: preview.port, url: urlOf(page.port), close };
}

// Agents write the diagrams, so Mermaid runs in a frame that has no origin and no network, and the page gets only a
// picture. The frame is given its two scripts as text, which the server's policy allows by their hashes.

const SCRIPTS = [
  new URL('./frame.js', import.meta.url),
  new URL('@mermaid-js/tiny/dist/mermaid.tiny.js', import.meta.url),
];
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

const LONGEST = 10_000;
const PATIENCE_MS = 15_000;

/** `svg` is escaped for an address. */
export type Drawing = { svg: string; cause?: undefined } | { svg?: undefined; cause: string };

let frame: HTMLIFrameElement | undefined;
let last: Promise<unknown> = Promise.resolve();

/** One at a time, since Mermaid's settings are global. It never rejects, and skips what is no longer wanted. */
export function draw(source: string, isDark: boolean, signal: AbortSignal): Promise<Drawing> {
  if (source.length > LONGEST) {
    return Promise.resolve({ cause: `It is longer than the limit of ${LONGEST.toLocaleString('en')} characters.` });
  }
  const drawing = last
    .then(() => {
      signal.throwIfAborted();
      return ask(source, isDark);
    })
    .catch(() => ({ cause: 'Mermaid could not be loaded.' }));
  last = drawing;
  return drawing;
}

async function ask(source: string, isDark: boolean): Promise<Drawing> {
  const library = frame ? undefined : await openFrame();
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      frame?.remove();
      frame = undefined;
      resolve({ cause: `It took more than ${PATIENCE_MS / 1000} seconds.` });
    }, PATIENCE_MS);
    port1.onmessage = ({ data }: MessageEvent<Drawing>) => {
      clearTimeout(timer);
      resolve(data);
    };
    frame?.contentWindow?.postMessage({ library, source, isDark }, '*', [port2]);
  });
}

/** Answers with Mermaid's code, for the frame's first message. */
async function openFrame(): Promise<string | undefined> {
  const [own, library] = await Promise.all(SCRIPTS.map(textAt));
  const opened = Object.assign(document.createElement('iframe'), {
    sandbox: 'allow-scripts',
    srcdoc: `<!doctype html><meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${own}</script>`,
    // Mermaid measures its text, which needs a frame that is laid out.
    className: 'invisible fixed top-0 left-0 h-px w-200',
  });
  await new Promise((resolve) => {
    opened.onload = resolve;
    document.body.append(opened);
  });
  frame = opened;
  return library;
}

async function textAt({ href }: URL): Promise<string> {
  const response = await fetch(href);
  if (!response.ok) throw new Error(`${href} answered ${response.status}`);
  return response.text();
}

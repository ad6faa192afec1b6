// Runs in the sandboxed frame of `draw.ts`. Each message brings a diagram, and a port for its picture.

/** What a diagram's own directives may not set. */
const FIXED = ['secure', 'securityLevel', 'maxTextSize', 'maxEdges', 'suppressErrorRendering', 'htmlLabels', 'theme'];

const SETTINGS = {
  startOnLoad: false,
  secure: FIXED,
  securityLevel: 'strict',
  maxEdges: 200,
  suppressErrorRendering: true,
  htmlLabels: false,
  look: 'classic',
  fontFamily: 'Inter, ui-sans-serif, system-ui, sans-serif',
  themeVariables: { fontSize: '13px' },
  sequence: { mirrorActors: false, width: 100, height: 36 },
  flowchart: { nodeSpacing: 30, rankSpacing: 36, padding: 10 },
};

async function draw({ library, source, isDark }) {
  if (library) document.head.append(Object.assign(document.createElement('script'), { textContent: library }));
  globalThis.mermaid.initialize({ ...SETTINGS, theme: isDark ? 'dark' : 'neutral' });
  const { svg } = await globalThis.mermaid.render('diagram', source);

  // Mermaid writes HTML that fills its parent. An image must be XML, and have a size of its own.
  const picture = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg');
  const { width, height } = picture.viewBox.baseVal;
  picture.setAttribute('width', width);
  picture.setAttribute('height', height);
  return { svg: encodeURIComponent(new XMLSerializer().serializeToString(picture)) };
}

addEventListener('message', async ({ data, ports: [port] }) => {
  port.postMessage(await draw(data).catch((error) => ({ cause: String(error?.message ?? error) })));
});

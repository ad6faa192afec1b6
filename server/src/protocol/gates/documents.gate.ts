import { matcher } from '../globs.js';
import { list } from '../text.js';
import { commitGate, failed, met } from './gate.js';

/** Not `.txt`, which `requirements.txt` and `CMakeLists.txt` have, nor `.mdx`, which is run. */
const DOCUMENT = /\.(md|markdown|rst|adoc|mmd|puml|dot|drawio|excalidraw|svg|png|jpe?g|gif|webp|pdf)$/i;

/** Their Markdown holds commands. */
const isPolicy = matcher(['.sluice/**', 'fitness/**', 'docs/fitness/**']);

export const documents = commitGate(
  'Every changed file is a document or a picture, such as `.md`, `.rst`, `.mmd` or `.svg`, and none is a fitness file.',
  ({ from, change: { files } }) => {
    const others = files.map(({ path }) => path).filter((path) => !DOCUMENT.test(path) || isPolicy(path));
    if (others.length === 0) return met('Only documents have changed.');
    const remedy = from.builds
      ? 'Revert these. Code that explains the design goes in a code block of the document.'
      : 'Send the card back to have these reverted.';
    return failed(`Not documents: ${list(others, 20)}.`, remedy);
  },
);

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { ROOT } from './scratch.js';

export const descendants = (node) => [node, ...(node.children ?? []).flatMap(descendants)];

function nodesOf(path) {
  const options = { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] };
  const nodes = descendants(fromMarkdown(readFileSync(join(ROOT, path), 'utf8'), options));
  return nodes.map((node) => ({ ...node, path, place: `${path}:${node.position.start.line}` }));
}

const LIST = ['ls-files', '--cached', '--others', '--exclude-standard', ':(glob)*.md', 'docs/*.md', 'fitness/*.md'];

export const PAGES = execFileSync('git', LIST, { cwd: ROOT, encoding: 'utf8' }).trim().split('\n');
const NODES = PAGES.flatMap(nodesOf);

/** The Markdown nodes of these types in all the docs, each with its page's `path` and its `place`. */
export const everyNode = (...types) => NODES.filter(({ type }) => types.includes(type));

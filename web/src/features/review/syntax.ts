import { useEffect, useState } from 'react';
import type { Refractor, Syntax } from 'refractor/core';
import type { Line } from './lines';

/** A longer line is data or a bundle, on which a grammar can take seconds. */
const LONGEST_COLOURED = 400;

/** By the file extensions that each is for. */
const GRAMMARS: Record<string, () => Promise<{ default: Syntax }>> = {
  'js jsx mjs cjs': () => import('refractor/jsx'),
  'ts mts cts': () => import('refractor/typescript'),
  tsx: () => import('refractor/tsx'),
  py: () => import('refractor/python'),
  go: () => import('refractor/go'),
  rs: () => import('refractor/rust'),
  java: () => import('refractor/java'),
  kt: () => import('refractor/kotlin'),
  swift: () => import('refractor/swift'),
  rb: () => import('refractor/ruby'),
  cs: () => import('refractor/csharp'),
  'c h cc cpp hpp': () => import('refractor/cpp'),
  'sh bash': () => import('refractor/bash'),
  sql: () => import('refractor/sql'),
  css: () => import('refractor/css'),
  'html xml svg': () => import('refractor/markup'),
  json: () => import('refractor/json'),
  'yaml yml': () => import('refractor/yaml'),
  toml: () => import('refractor/toml'),
};

const COLOURS = new Map(
  Object.entries({
    'text-code-remark': 'comment prolog doctype',
    'text-code-keyword': 'keyword important atrule tag selector',
    'text-code-string': 'string char regex attr-value',
    'text-code-value': 'number boolean constant builtin property attr-name',
    'text-code-name': 'function class-name',
  }).flatMap(([colour, tokens]) => tokens.split(' ').map((token) => [token, colour])),
);

/** A part of a line, from where the last one ended. */
export interface Span {
  end: number;
  className?: string;
}

export type Painter = (line: Line) => Span[];
type Node = ReturnType<Refractor['highlight']>['children'][number];

const loading = new Map<string, Promise<Painter | undefined>>();
const loaded = new Map<string, Painter>();

/** Undefined until the file's grammar has been fetched, and for a file that has none. */
export function usePainter(path: string): Painter | undefined {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  const [painter, setPainter] = useState(() => loaded.get(extension));
  useEffect(() => {
    if (painter) return;
    if (!loading.has(extension)) loading.set(extension, load(extension));
    void loading.get(extension)?.then(
      (found) => setPainter(() => found),
      () => loading.delete(extension),
    );
  }, [extension, painter]);
  return painter;
}

async function load(extension: string): Promise<Painter | undefined> {
  const [, fetchGrammar] = Object.entries(GRAMMARS).find(([names]) => names.split(' ').includes(extension)) ?? [];
  if (!fetchGrammar) return undefined;
  const [{ refractor }, { default: grammar }] = await Promise.all([import('refractor/core'), fetchGrammar()]);
  refractor.register(grammar);

  const painted = new WeakMap<Line, Span[]>();
  function paint(line: Line) {
    if (!painted.has(line)) {
      const code = line.passage.map(({ text }) => (text.length > LONGEST_COLOURED ? '' : text)).join('\n');
      const spans = spansOf(refractor.highlight(code, grammar.displayName).children);
      for (const [index, one] of line.passage.entries()) painted.set(one, spans[index] ?? []);
    }
    return painted.get(line) ?? [];
  }
  loaded.set(extension, paint);
  return paint;
}

/** For each line. Only lengths are taken from the grammar, so it cannot change what a line says. */
function spansOf(nodes: Node[]): Span[][] {
  let spans: Span[] = [];
  const lines = [spans];
  function visit(node: Node, className?: string) {
    if (node.type === 'element') {
      const own = String(node.properties.className)
        .split(',')
        .map((token) => COLOURS.get(token));
      for (const child of node.children) visit(child, own.find(Boolean) ?? className);
    } else if (node.type === 'text') {
      for (const [index, part] of node.value.split('\n').entries()) {
        if (index > 0) lines.push((spans = []));
        const last = spans.at(-1);
        if (last && last.className === className) last.end += part.length;
        else spans.push({ end: (last?.end ?? 0) + part.length, className });
      }
    }
  }
  for (const node of nodes) visit(node);
  return lines;
}

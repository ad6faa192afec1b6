import { readFileSync } from 'node:fs';
import { MAX_DOCUMENT_BYTES, TOO_LARGE } from '../../protocol/documents/limits.js';
import { parseYamlFile } from '../../protocol/documents/yaml.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { readToolFile, type DeclaredTool } from '../../protocol/sessions/tool-file.js';
import { decodeSaved, list, messageOf } from '../../protocol/text.js';
import { look } from '../executors/sandbox/paths.js';
import { stampOf } from './cache.js';
import { ownToolsIn, SHIPPED_TOOLS } from './places.js';
import { BUILT_IN } from './tools/built-in.js';

export interface Declarations {
  tools: DeclaredTool[];
  /** What is wrong with the user's file. */
  problem: string | null;
}

/** The shipped tools, and the user's, which replace those of the same id. */
export function declarationsIn(home: string): Declarations {
  const path = ownToolsIn(home);
  const [shipped, own] = [toolsIn(SHIPPED_TOOLS), toolsIn(path)];
  if (shipped instanceof Refusal) throw new Error(shipped.message);
  if (own instanceof Refusal) return { tools: shipped, problem: own.message };

  const tools = new Map([...shipped, ...own].map((tool) => [tool.id, tool]));
  const taken = BUILT_IN.map(({ id }) => id).filter((id) => tools.delete(id));
  const problem = `${path}: a built-in tool cannot be replaced, so this is not used: ${list(taken)}`;
  return { tools: [...tools.values()], problem: taken.length > 0 ? problem : null };
}

const known = new Map<string, { stamp: string; tools: DeclaredTool[] | Refusal }>();

function toolsIn(path: string): DeclaredTool[] | Refusal {
  const stats = look(path);
  if (!stats) return [];
  if (!stats.isFile()) return invalid(`${path} is not a file`);
  if (stats.size > MAX_DOCUMENT_BYTES) return invalid(`${path} ${TOO_LARGE}`);
  const [last, stamp] = [known.get(path), stampOf(stats)];
  if (last?.stamp === stamp) return last.tools;
  try {
    const tools = readToolFile(parseYamlFile(decodeSaved(readFileSync(path)), path));
    known.set(path, { stamp, tools });
    return tools;
  } catch (error) {
    return invalid(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

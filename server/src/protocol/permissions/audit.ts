import type { Mask } from '../secrets.js';
import { clip } from '../text.js';
import type { ToolUse } from '../tool-use.js';
import type { Verdict } from './judge.js';

const MOST = { text: 4000, detail: 500, paths: 20 };

export interface Decision extends Omit<Verdict, 'effect' | 'by'> {
  decision: 'allow' | 'deny';
  by: Verdict['by'] | 'person' | 'withdrawn' | 'fault';
  /** Who answered, if anyone was asked. */
  person: string | null;
}

export interface AuditEntry extends Decision {
  card: string;
  run: string;
  kind: string;
  title: string;
  mcp: string | null;
  command: string | null;
  paths: string[];
}

/** Masking comes first, since a cut could leave half of a secret. */
export function auditEntryOf(
  asker: { cardId: string; runId: string; mask: Mask },
  use: ToolUse,
  made: Decision,
): AuditEntry {
  const kept = (text: string, most = MOST.detail) => clip(asker.mask.text(text), most).toWellFormed();
  return {
    card: asker.cardId,
    run: asker.runId,
    decision: made.decision,
    by: made.by,
    rule: made.rule,
    person: made.person,
    act: kept(made.act),
    why: kept(made.why),
    kind: kept(use.kind),
    title: kept(use.title),
    mcp: use.mcp && kept(`${use.mcp.server}/${use.mcp.tool}`),
    command: use.command && kept(use.command, MOST.text),
    paths: use.paths.slice(0, MOST.paths).map((path) => kept(path)),
  };
}

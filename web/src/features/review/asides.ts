import type { ChangedFile, Remark } from './review.operations';
import type { Box } from './use-boxes';

/** A remark, or a box in which one is being written. */
export type Aside = { kind: 'remark'; remark: Remark } | { kind: 'box'; box: Box; remark?: Remark };

export const placeOf = (aside: Aside) => (aside.kind === 'box' ? (aside.remark ?? aside.box) : aside.remark);

/** A draft that is being edited gives way to its box. With `only`, what was said of other files is left out. */
export function asidesOf(remarks: Remark[], boxes: Box[], only?: ChangedFile[]): Aside[] {
  const paths = only && new Set(only.map(({ path }) => path));
  const unmatched = new Map(boxes.map((box) => [box.id, box]));
  const said = remarks.flatMap((remark): Aside | [] => {
    if (remark.kind !== 'draft')
      return paths && remark.path && !paths.has(remark.path) ? [] : { kind: 'remark', remark };
    const box = unmatched.get(remark.id);
    unmatched.delete(remark.id);
    return box ? { kind: 'box', box, remark } : { kind: 'remark', remark };
  });
  return [...said, ...[...unmatched.values()].map((box): Aside => ({ kind: 'box', box }))];
}

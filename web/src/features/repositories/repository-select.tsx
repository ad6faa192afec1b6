import { Labelled, Select } from '../../ui/form';
import type { BoardSummary } from '../workspace/viewer';

interface Props {
  among: BoardSummary['repositories'];
  /** A name. Any that the board lacks shows as its first. */
  value: string;
  onText: (name: string) => void;
}

/** There is nothing to choose on a board with one. */
export function RepositorySelect({ among, ...field }: Props) {
  if (among.length < 2) return null;
  return (
    <Labelled label="Repository">
      <Select label="Repository" options={among.map(({ name }) => ({ value: name, label: name }))} {...field} />
    </Labelled>
  );
}

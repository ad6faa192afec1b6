import { Labelled, Select } from '../../ui/form';
import type { BoardSummary } from '../workspace/viewer';

export function BoardSelect({
  among,
  ...field
}: {
  among: BoardSummary[];
  value: string;
  onText: (key: string) => void;
}) {
  return (
    <Labelled label="Board">
      <Select label="Board" options={among.map(({ key }) => ({ value: key, label: key }))} {...field} />
    </Labelled>
  );
}

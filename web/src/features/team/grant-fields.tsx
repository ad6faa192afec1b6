import { Labelled, Select } from '../../ui/form';
import { useViewer } from '../workspace/viewer';
import { roleNamed } from './roles';

interface Choice {
  value: string;
  onText: (value: string) => void;
}

export function RoleField({ roles, ...choice }: Choice & { roles: { value: string; label: string }[] }) {
  return (
    <Labelled label="Role" hint={roleNamed(choice.value).may}>
      <Select label="Role" options={roles} {...choice} />
    </Labelled>
  );
}

/** The empty value stands for `everywhere`. */
export function BoardField({ everywhere, hint, ...choice }: Choice & { everywhere: string; hint?: string }) {
  const boards = useViewer().boards.map(({ key }) => ({ value: key, label: key }));
  return (
    <Labelled label="Board" hint={choice.value === '' && hint}>
      <Select label="Board" options={[...boards, { value: '', label: everywhere }]} {...choice} />
    </Labelled>
  );
}

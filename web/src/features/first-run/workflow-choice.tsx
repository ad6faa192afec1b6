import { Choice, Choices } from '../../ui/choices';
import type { Surroundings } from './first-run.operations';

interface Props {
  workflows: Surroundings['workflows'];
  /** Empty for the default, which gives way to a repository's own workflow. */
  chosen: string;
  onChoose: (id: string) => void;
}

export function WorkflowChoice({ workflows, chosen, onChoose }: Props) {
  const choices = workflows.map((one) => ({ ...one, value: one.id === 'default' ? '' : one.id }));
  return (
    <div className="space-y-1">
      <p className="text-xs font-medium">Workflow</p>
      <Choices label="Workflow">
        {choices
          .toSorted((one, other) => one.value.localeCompare(other.value))
          .map(({ value, name, description }) => (
            <Choice
              key={value}
              name="workflow"
              title={name}
              detail={`${description ?? ''}${value ? '' : " A repository's own .sluice/workflow.yaml takes its place."}`}
              checked={chosen === value}
              onChoose={() => onChoose(value)}
            />
          ))}
      </Choices>
    </div>
  );
}

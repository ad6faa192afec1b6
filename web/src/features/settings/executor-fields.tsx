import { Labelled, Select, TextInput } from '../../ui/form';
import type { BoardSettings } from './board.operations';
import type { useEdits } from './edits';

const EXECUTORS: Record<string, string> = {
  sandbox: 'In the sandbox',
  container: 'In a container',
  host: 'On the host, with no sandbox',
};

const LIMITS = [
  { name: 'cpus', label: 'Processors', step: 'any' },
  { name: 'memory_mb', label: 'Memory (MB)', step: 1 },
  { name: 'processes', label: 'Processes', step: 1 },
] as const;

type Name = 'image' | (typeof LIMITS)[number]['name'];
type Texts = Partial<Record<Name, string>>;

const containerOf = ({ settings }: BoardSettings) =>
  (settings as { container?: Partial<Record<Name, string | number>> }).container ?? {};

export const containerTexts = (board: BoardSettings): Texts =>
  Object.fromEntries(Object.entries(containerOf(board)).map(([name, value]) => [name, String(value)]));

/** An emptied field takes its setting away. */
export function containerPatch({ image, ...texts }: Texts) {
  const limits = LIMITS.flatMap(({ name }) => {
    const text = texts[name];
    return text === undefined ? [] : [[name, text ? Number(text) : null] as const];
  });
  if (image === undefined && limits.length === 0) return undefined;
  return { image: image === undefined ? undefined : image.trim() || null, ...Object.fromEntries(limits) };
}

export const whereCommandsRun = (board: BoardSettings) =>
  board.executor === 'container' ? `In ${containerOf(board).image}` : (EXECUTORS[board.executor] ?? board.executor);

export function ExecutorFields({ field }: Pick<ReturnType<typeof useEdits<Name | 'executor'>>, 'field'>) {
  const executor = field('executor').value;
  const options = Object.entries(EXECUTORS).map(([value, label]) => ({ value, label }));
  return (
    <>
      <Labelled
        label="Commands run"
        hint={executor === 'host' && "Agents and checks have all the rights of the server's user."}
      >
        <Select label="Commands run" options={options} {...field('executor')} />
      </Labelled>
      {executor === 'container' && (
        <>
          <Labelled label="Image" hint="It needs git and bash, and must be pulled on each worker.">
            <TextInput label="Image" required spellCheck={false} autoCapitalize="off" {...field('image')} />
          </Labelled>
          <div className="grid grid-cols-3 gap-4 sm:col-span-2">
            {LIMITS.map(({ name, label, step }) => (
              <Labelled key={name} label={label}>
                <TextInput label={label} type="number" min={0} step={step} placeholder="Default" {...field(name)} />
              </Labelled>
            ))}
          </div>
        </>
      )}
    </>
  );
}

import { counted } from '../../ui/counted';
import { Fold } from '../../ui/fold';
import { Alert } from '../../ui/states';
import type { Discovery } from './sessions.operations';

type Tool = Discovery['tools'][number];

export const toolInWords = ({ name, isVerified }: Pick<Tool, 'name' | 'isVerified'>) =>
  isVerified ? name : `${name} (unverified)`;

const isFound = ({ isInstalled, sessions, skipped }: Tool) => isInstalled || sessions + skipped > 0;

/** What the last look at the server's own machine found, and what it could not read. */
export function DiscoveryNote({ discovery: { tools, problem } }: { discovery: Discovery }) {
  const names = tools.filter(isFound).map(toolInWords);
  const skipped = tools.reduce((sum, tool) => sum + tool.skipped, 0);
  const summary = [
    names.length > 0 ? `Found on this machine: ${names.join(', ')}.` : 'No agent’s tool was found on this machine.',
    skipped > 0 && `${counted(skipped, 'file')} skipped.`,
  ];
  const troubles = [problem, ...tools.map((tool) => tool.problem && `${tool.name}: ${tool.problem}`)];
  return (
    <div className="text-xs/5 text-muted">
      {tools.length > 0 && (
        <Fold summary={<span>{summary.filter(Boolean).join(' ')}</span>}>
          <ul aria-label="Tools">
            {tools.map((tool) => (
              <li key={tool.id}>
                <span className="text-ink">{toolInWords(tool)}</span>: {factsOf(tool)}
              </li>
            ))}
          </ul>
          <p className="mt-1">
            A file is skipped if it is truncated, empty or of an unknown kind. An unverified tool is only declared in
            YAML, and has never been tested with Sluice.
          </p>
        </Fold>
      )}
      <Alert message={troubles.filter(Boolean).join('\n')} />
    </div>
  );
}

const factsOf = (tool: Tool) =>
  [
    !tool.isInstalled && 'not installed',
    isFound(tool) && counted(tool.sessions, 'session'),
    tool.skipped > 0 && `${counted(tool.skipped, 'file')} skipped`,
  ]
    .filter(Boolean)
    .join(', ');

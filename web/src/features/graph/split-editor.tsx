import { useEffect, useRef, useState } from 'react';
import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useDraft } from '../../ui/draft';
import { useAction } from '../../ui/form';
import { Alert } from '../../ui/states';
import { YamlArea, type YamlAreaHandle } from '../card/editor/yaml-area';
import { Diagram } from './diagram';
import { CARD_GRAPH, CONFIRM_SPLIT, SPLIT_CARD, type Graph } from './graph.operations';

const CHECK_AFTER_MS = 300;

interface Props {
  graph: Graph;
  nameOf: (lane: string) => string;
  onClose: () => void;
}

/** A split as YAML, above the graph that it would give. */
export function SplitEditor({ graph: { cardId, draft, proposal, isGoal }, nameOf, onClose }: Props) {
  const [kept, keep] = useDraft(`split:${cardId}:${proposal?.id ?? ''}`);
  const [text, setText] = useState(kept || draft);
  const [checked, setChecked] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setChecked(text), CHECK_AFTER_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const { data, problem } = useQuery(CARD_GRAPH, { cardId, yaml: checked }, checked);
  // A line that is half typed should not take the picture away.
  const [nodes, setNodes] = useState<Graph['nodes']>([]);
  if (data && !data.graph.problem && data.graph.nodes !== nodes) setNodes(data.graph.nodes);

  const area = useRef<YamlAreaHandle>(null);
  const saveButton = useRef<HTMLButtonElement>(null);
  const [land, setLand] = useState(false);
  const { busy, refusal, run } = useAction();
  function discard() {
    keep('');
    onClose();
  }
  function save() {
    const variables = { cardId, yaml: text, land };
    const send = () =>
      proposal ? request(CONFIRM_SPLIT, { ...variables, proposalId: proposal.id }) : request(SPLIT_CARD, variables);
    run(() => send().then(refusalIn), discard);
  }

  const isUntouched = text === draft && !proposal;
  return (
    <>
      <p className="text-xs text-muted">
        A card takes <code>key</code>, <code>title</code>, <code>description</code>, <code>repository</code>,{' '}
        <code>story</code>, <code>plan</code> and <code>depends_on</code>, which holds keys or ids.
        {isGoal && (
          <>
            {' '}
            A sub-card goes on unless a new card <code>replaces</code> it, or it is listed under <code>drop</code>.
          </>
        )}
      </p>
      <div className="flex h-64 flex-col overflow-hidden rounded-md border focus-within:border-muted">
        <YamlArea
          ref={area}
          label="Sub-cards as YAML"
          takesFocus
          value={text}
          isLocked={busy}
          onText={(typed) => {
            setText(typed);
            keep(typed);
          }}
          onSave={save}
          onLeave={() => saveButton.current?.focus()}
        />
      </div>
      <Alert message={problem?.message ?? (isUntouched ? undefined : data?.graph.problem) ?? refusal} />
      <div className="flex flex-wrap items-center gap-2">
        <label className="mr-auto flex items-center gap-1.5 text-xs">
          <input type="checkbox" checked={land} onChange={(event) => setLand(event.target.checked)} />
          Land each when it is ready
        </label>
        <Button look="quiet" onClick={discard}>
          Discard
        </Button>
        <Button ref={saveButton} look="primary" aria-busy={busy} onClick={save}>
          Make the cards
        </Button>
      </div>
      {nodes.length > 0 && <Diagram cardId={cardId} nodes={nodes} nameOf={nameOf} />}
    </>
  );
}

import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Fold } from '../../ui/fold';
import { Labelled, Select, TextInput, useAction } from '../../ui/form';
import { Spinner } from '../../ui/spinner';
import { Alert } from '../../ui/states';
import { Findings } from './agent-parts';
import type { Finding } from './agents.operations';
import { SET_MODEL, TEST_MODEL, type AgentModel } from './model.operations';

const APIS = [
  { value: 'anthropic', label: 'Anthropic', usual: 'Anthropic’s own' },
  { value: 'openai', label: 'OpenAI', usual: 'OpenAI’s own' },
  {
    value: 'compatible',
    label: 'OpenAI-compatible: Ollama, vLLM, DeepSeek…',
    usual: 'Ollama on the server, or a URL such as https://host/v1',
  },
];

interface Props {
  stored: AgentModel | null | undefined;
  onSaved: () => void;
  onClose: () => void;
}

const numberIn = (typed: string) => (typed === '' ? null : Number(typed));

export function ModelDialog({ stored, onSaved, onClose }: Props) {
  const [form, setForm] = useState({
    api: stored?.api ?? 'anthropic',
    endpoint: stored?.endpoint ?? '',
    model: stored?.model ?? '',
    key: '',
    context: String(stored?.context ?? ''),
    inputPrice: String(stored?.inputPrice ?? ''),
    outputPrice: String(stored?.outputPrice ?? ''),
  });
  const [findings, setFindings] = useState<Finding[]>([]);
  const test = useAction();

  function change(fields: Partial<typeof form>) {
    setForm({ ...form, ...fields });
    setFindings([]);
  }
  const field = (name: keyof typeof form, label: string) => ({
    label,
    spellCheck: false,
    value: form[name],
    onText: (text: string) => change({ [name]: text }),
  });
  const { context, inputPrice, outputPrice, key } = form;
  const numbers = { context: numberIn(context), inputPrice: numberIn(inputPrice), outputPrice: numberIn(outputPrice) };
  const choice = { ...form, ...numbers, key: key || null };
  const keepsKey = stored?.hasKey && stored.endpoint === form.endpoint;
  const usual = APIS.find(({ value }) => value === form.api)?.usual;
  const isLacking = form.model.trim() === '';

  function runTest() {
    setFindings([]);
    test.run(() => send(TEST_MODEL, { choice }, (result) => setFindings(result.findings)));
  }

  return (
    <AskDialog
      title="Choose a model"
      action="Save"
      disabled={isLacking}
      submit={() => send(SET_MODEL, { choice }, onSaved)}
      onDone={onClose}
      onClose={onClose}
    >
      <Labelled label="Provider">
        <Select label="Provider" options={APIS} value={form.api} onText={(api) => change({ api, endpoint: '' })} />
      </Labelled>
      <Labelled label="Endpoint">
        <TextInput {...field('endpoint', 'Endpoint')} placeholder={usual} />
      </Labelled>
      <Labelled label="Model" hint="As the provider calls it. It must be able to call tools.">
        <TextInput {...field('model', 'Model')} />
      </Labelled>
      <Labelled
        label="Key"
        hint="It is stored encrypted, and the agent's commands never get it. A local model needs none."
      >
        {/* Browsers ignore `off` here, and would fill in the password for Sluice itself. */}
        <TextInput
          {...field('key', 'Key')}
          type="password"
          autoComplete="new-password"
          placeholder={keepsKey ? 'The stored one' : undefined}
        />
      </Labelled>
      <Fold summary={<span className="text-xs font-medium">Context and prices</span>}>
        <p className="text-xs text-muted">Only for a model that is local or not well known.</p>
        <div className="mt-2 grid gap-3 sm:grid-cols-3">
          <Labelled label="Context" hint="Tokens">
            <TextInput {...field('context', 'Context')} type="number" />
          </Labelled>
          <Labelled label="Input price" hint="$ for a million">
            <TextInput {...field('inputPrice', 'Input price')} type="number" step="any" />
          </Labelled>
          <Labelled label="Output price" hint="$ for a million">
            <TextInput {...field('outputPrice', 'Output price')} type="number" step="any" />
          </Labelled>
        </div>
      </Fold>
      <div className="flex items-center gap-3">
        <Button disabled={isLacking || test.busy} onClick={runTest}>
          {test.busy && <Spinner />} Test
        </Button>
        <span className="text-xs text-muted">Sends two short requests.</span>
      </div>
      <Alert message={test.refusal} />
      <Findings findings={findings} />
    </AskDialog>
  );
}

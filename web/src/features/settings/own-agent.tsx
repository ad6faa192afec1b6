import { useQuery } from '../../graphql/use-query';
import { Sentence } from '../../ui/sentence';
import { AGENT_MODEL } from './model.operations';

export const OWN_AGENT = 'sluice';

/** The model of Sluice's own agent, and a line that says what it is. */
export function useOwnModel() {
  const { data, reload } = useQuery(AGENT_MODEL, {});
  const model = data?.agentModel;
  const words = model
    ? `Calls \`${model.model}\` at \`${model.endpoint}\`.`
    : 'Nothing to install. It needs only an API key, or a local model.';
  return { model, reload, line: <Sentence text={words} /> };
}

import { SERVER_ADMINS } from './callers.js';
import { FOR_ADMINS, FOR_NOBODY } from './stage.js';

// The rows of table.js that concern the model of Sluice's own agent.

const aChoice = ({ sluice }) => ({
  choice: { api: 'compatible', endpoint: `${sluice.url}/no-model`, model: FOR_ADMINS, key: FOR_NOBODY },
});

async function chosen(stage) {
  const set = 'mutation ($choice: ModelChoice!) { setAgentModel(choice: $choice) { __typename } }';
  await stage.sluice.owner.request(set, aChoice(stage));
  return {};
}

export const MODEL = {
  queries: { agentModel: [SERVER_ADMINS, chosen] },
  mutations: {
    setAgentModel: [SERVER_ADMINS, aChoice],
    testAgentModel: [SERVER_ADMINS, () => ({ choice: { api: 'none', model: 'none' } }), { answers: 'invalid' }],
    removeAgentModel: [SERVER_ADMINS, chosen],
  },
};

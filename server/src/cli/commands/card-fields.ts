export const GATE = 'gate state message remedy commit output waitsFor';
export const HISTORY_LINE = 'type at by text';

const USAGE = 'usage { seconds tokens usd }';
const STATE =
  'repository assignee { id name } archived paused attention { reason message } delivery { state commit } parent dependsOn subCards activity';

export const CARD_IN_BRIEF = `id boardId lane version title priority labels ${STATE}`;

export const CARD = `
  id boardId lane version title description priority labels story plan report review summary sections revision
  gates { ${GATE} } ${STATE} question { id kind text choices } waivers { kind name reason by } savedWork
  delay { cardId paths } worker
  provenCommit goals order { goal by at wait } pullRequest { number url state head }
  landing { commit tree onto method by at unproven }
  issue { number url author closed trouble } adoption { sessionKey agent by branch commit commits }
  pendingMove { id to commit } moves { to needsReason }
  runs { id specialist state lane agent model holder message ${USAGE} } ${USAGE}
  comments { by text } history { ${HISTORY_LINE} }`;

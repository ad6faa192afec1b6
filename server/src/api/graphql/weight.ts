import { clamp } from 'es-toolkit';
import {
  getNamedType,
  getNullableType,
  isListType,
  isObjectType,
  Kind,
  type DocumentNode,
  type FieldNode,
  type GraphQLNamedType,
  type GraphQLSchema,
  type SelectionNode,
  type SelectionSetNode,
} from 'graphql';

interface Weight {
  depth: number;
  /** In values read from memory. */
  cost: number;
}

const NOTHING: Weight = { depth: 0, cost: 0 };

/** Any field of an operation's root asks the database, or changes something. */
const ROOT_COST = 500;

const SESSION_PAGE_FIELDS = ['sessions', 'nextCursor', 'total', 'states', 'agents', 'projects'];

/** Fields that do more than return a value. */
const COSTS: Record<string, number> = {
  'Board.admins': 150,
  'Board.canOpenTerminal': 50,
  'Board.lanes': 100,
  'Board.people': 50,
  'Board.labels': 50,
  'Board.queue': 50,
  'Board.repositories': 50,
  'Card.forge': 50,
  'Inbox.count': ROOT_COST,
  'Inbox.mentions': ROOT_COST,
  'Inbox.sessions': ROOT_COST,
  'Inbox.waits': ROOT_COST,
  'Lane.page': 50,
  ...Object.fromEntries(SESSION_PAGE_FIELDS.map((field) => [`SessionPage.${field}`, ROOT_COST])),
  'Query.planDiff': 10_000,
  'Query.revisions': 2000,
  'Query.cardGraph': 4000,
  'Mutation.confirmSplit': 10_000,
  'Mutation.splitCard': 10_000,
  'Query.dashboard': 10_000,
  'Query.dashboardCards': 10_000,
  'Mutation.recountDashboard': 30_000,
  'Query.mergeQueue': 4000,
  'Query.convertKandev': 30_000,
  // These read every card of a board.
  'Query.boardWorkflow': 5000,
  'Query.checkWorkflow': 30_000,
  'Mutation.changeWorkflow': 30_000,
  'Query.workers': 5000,
  // These run git.
  'CardChange.strip': 10_000,
  'Mutation.adoptAgentSession': 30_000,
  'Query.adoptionPreview': 30_000,
  'Query.awaitCard': 2000,
  'Mutation.saveWork': 30_000,
  'Query.budgetHotSpots': 10_000,
  'Query.card': 2000,
  'Query.cardDraft': 2000,
  'Query.checkDraft': 5000,
  'Query.checkGates': 2000,
  'Query.checks': 2000,
  'Query.checksTrouble': 2000,
  'Query.changes': 5000,
  'Query.fileLines': 2000,
  'Query.gateStrips': 10_000,
  'Query.monitor': 10_000,
  'Query.patches': 10_000,
  'Query.receipt': 5000,
  'Query.reviewState': 5000,
  // These walk folders, or start programs.
  'Query.boardDraft': 10_000,
  'Query.forgeGuess': 10_000,
  'Query.nearbyRepositories': 10_000,
  'Query.sandbox': 10_000,
  'Query.worktrees': 20_000,
  'Query.worktreeFile': 10_000,
  'Query.worktreeFolder': 10_000,
  'Query.worktreePlace': 10_000,
  'Mutation.createFile': 10_000,
  'Mutation.deleteFile': 10_000,
  'Mutation.openInEditor': 10_000,
  'Mutation.renameFile': 10_000,
  'Mutation.saveFile': 10_000,
  'Mutation.checkup': 30_000,
  'Mutation.testAgentModel': 30_000,
  'Mutation.connectForge': 30_000,
  'Mutation.setUpForgeWebhook': 30_000,
  'Mutation.importIssues': 30_000,
  'Mutation.proposeChecks': 30_000,
  // These ask several times for each webhook, or wait for one to answer.
  'Query.webhooks': 5000,
  'Mutation.redeliverMessage': 20_000,
  'Mutation.testWebhook': 20_000,
};

const LIST_LENGTH = 10;

/** The lists that are usually longer or shorter than that. */
const LENGTHS: Record<string, number> = {
  'Board.lanes': 6,
  'CardGraph.nodes': 50,
  'CardPage.cards': 50,
  'AuditPage.entries': 500,
  'Changes.files': 500,
  'HistoryPage.lines': 100,
  'Inbox.mentions': 100,
  'Inbox.waits': 100,
  'Query.evidence': 100,
  'Query.lessons': 250,
  'Query.transcript': 200,
  'QueueList.cards': 50,
  'SessionPage.sessions': 50,
  'WebhookLogPage.messages': 50,
};

/** `first` multiplies a page of 50. From a variable it counts as the largest, so that a verdict holds for any. */
function pagesOf({ arguments: args }: FieldNode): number {
  const first = args?.find(({ name }) => name.value === 'first')?.value;
  if (!first) return 1;
  return first.kind === Kind.INT ? clamp(Number(first.value), 1, 500) / 50 : 10;
}

/** How deep and how costly a document is, in time that is linear in its text. Its fragments must form no cycle. */
export function weigh(schema: GraphQLSchema, { definitions }: DocumentNode): Weight {
  const fragments = definitions.filter((node) => node.kind === Kind.FRAGMENT_DEFINITION);
  const weighed = new Map<string, Weight>();
  const roots: unknown[] = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()];

  function ofSet(set: SelectionSetNode | undefined, type: GraphQLNamedType | null | undefined): Weight {
    return sum(set?.selections.map((node) => ofSelection(node, type)) ?? []);
  }

  function ofSelection(node: SelectionNode, type: GraphQLNamedType | null | undefined): Weight {
    if (node.kind === Kind.FIELD) return ofField(node, type);
    if (node.kind === Kind.FRAGMENT_SPREAD) return ofFragment(node.name.value);
    return ofSet(node.selectionSet, node.typeCondition ? schema.getType(node.typeCondition.name.value) : type);
  }

  function ofField(node: FieldNode, parent: GraphQLNamedType | null | undefined): Weight {
    const name = node.name.value;
    const key = `${parent?.name ?? ''}.${name}`;
    const { type, args } = (isObjectType(parent) ? parent.getFields()[name] : undefined) ?? {};
    const pages = args?.some((argument) => argument.name === 'first') ? pagesOf(node) : 1;
    const inner = ofSet(node.selectionSet, getNamedType(type));
    const length = isListType(getNullableType(type)) ? (LENGTHS[key] ?? LIST_LENGTH) : 1;
    const own = COSTS[key] ?? (roots.includes(parent) ? ROOT_COST : 1);
    return { depth: inner.depth + 1, cost: own + Math.ceil(length * pages * inner.cost) };
  }

  function ofFragment(name: string): Weight {
    const fragment = fragments.find((node) => node.name.value === name);
    if (fragment && !weighed.has(name)) {
      weighed.set(name, ofSet(fragment.selectionSet, schema.getType(fragment.typeCondition.name.value)));
    }
    return weighed.get(name) ?? NOTHING;
  }

  const operations = definitions.filter((node) => node.kind === Kind.OPERATION_DEFINITION);
  const weights = operations.map(({ selectionSet, operation }) => ofSet(selectionSet, schema.getRootType(operation)));
  // Only one of them runs.
  return { depth: sum(weights).depth, cost: Math.max(0, ...weights.map(({ cost }) => cost)) };
}

const sum = (weights: Weight[]): Weight =>
  weights.reduce((all, one) => ({ depth: Math.max(all.depth, one.depth), cost: all.cost + one.cost }), NOTHING);

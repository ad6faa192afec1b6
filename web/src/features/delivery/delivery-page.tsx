import { refusalIn, request } from '../../graphql/request';
import { useQuery } from '../../graphql/use-query';
import { Choice, Choices } from '../../ui/choices';
import { Form } from '../../ui/form';
import { Group, Page } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { ReceiptKey } from '../receipts/receipt-key';
import { CONFIGURE_BOARD } from '../settings/board.operations';
import { SaveBar, useEdits } from '../settings/edits';
import { Facts } from '../settings/facts';
import { SettingsLink } from '../settings/settings-link';
import { rightsOn, type BoardSummary } from '../workspace/viewer';
import { FORGE_HEALTH, TERMS, type Terms } from './delivery.operations';
import { questionsOf } from './questions';
import { Name } from './terms';

export function DeliveryPage({ board }: { board: BoardSummary }) {
  const reading = useQuery(TERMS, { key: board.key });
  const terms = reading.data?.board;
  const lead = terms && (
    <>
      How a Done card lands: how its change gets into <Name>{terms.base}</Name> of <Name>{terms.repo}</Name>.
      {board.repositories.length > 1 &&
        ' The other repositories do the same, unless one has its own way of delivering.'}
    </>
  );
  return (
    <Page title="Delivery" lead={lead}>
      <Reading of={reading} what="the settings">
        {({ board: saved }) =>
          rightsOn(board).isAdmin ? (
            <DeliveryForm boardKey={board.key} terms={saved} onSaved={reading.reload} />
          ) : (
            <Answers terms={saved} />
          )
        }
      </Reading>
      <ReceiptKey />
    </Page>
  );
}

const answersIn = ({ delivery }: Terms) => ({ ...delivery, ci: String(delivery.ci) });

function DeliveryForm({ boardKey: key, terms, onSaved }: { boardKey: string; terms: Terms; onSaved: () => void }) {
  const { field, save, bar } = useEdits(`delivery:${key}`, answersIn(terms), async ({ ci, ...chosen }) => {
    const delivery = { ...chosen, ...(ci && { ci: ci === 'true' }) };
    const answer = await request(CONFIGURE_BOARD, { key, settings: { delivery } });
    onSaved();
    return refusalIn(answer);
  });
  const hasForge = Boolean(useQuery(FORGE_HEALTH, { key }).data?.forge);
  const has = { forge: hasForge, requests: field('by').value === 'pull_request' };
  const forgeLink = (
    <SettingsLink boardKey={key} page="forge">
      {hasForge ? 'The forge' : 'Connect a forge'}
    </SettingsLink>
  );
  return (
    <Form onSubmit={save}>
      <div className="mb-3 space-y-6">
        {questionsOf(terms.base).map(({ name, title, options }) => (
          <Group key={name} title={title} action={name === 'by' && <span className="text-xs">{forgeLink}</span>}>
            <Choices label={title}>
              {options.map(({ value, needs, ...words }) => (
                <Choice
                  key={value}
                  {...words}
                  name={name}
                  checked={field(name).value === value}
                  disabled={bar.busy || (needs !== undefined && !has[needs])}
                  onChoose={() => field(name).onText(value)}
                />
              ))}
            </Choices>
          </Group>
        ))}
      </div>
      <SaveBar {...bar} />
    </Form>
  );
}

function Answers({ terms }: { terms: Terms }) {
  const answers = answersIn(terms);
  const facts = questionsOf(terms.base).map(({ name, title, options }) => {
    const chosen = options.find(({ value }) => value === answers[name]);
    return [title, chosen ? `${chosen.title}\n${chosen.detail}` : answers[name]] as const;
  });
  return (
    <Group title="Settings" lead="An admin of the board can change these.">
      <Facts of={Object.fromEntries(facts)} />
    </Group>
  );
}

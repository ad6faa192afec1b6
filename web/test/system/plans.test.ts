import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../../../server/test/support/board.js';
import { commit } from '../../../server/test/support/repository.js';
import { DEFAULT_WORKFLOW, PLAN, STORY } from '../../../server/test/support/sample.js';
import { DILIGENT, isFinished, needsPerson, READY, scene, update } from '../../../server/test/support/scenes.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const mermaid = (source: string) => `\`\`\`mermaid\n${source}\n\`\`\``;
const FLOW = mermaid(
  'flowchart LR\n  cart[Cart] --> off{Discount?}\n  off -->|yes| round[Round once] --> total[Total]\n  off -->|no| total',
);

const diagrams = () => visitor.panel.getByRole('img', { name: 'Diagram' });
const dialog = () => visitor.page.getByRole('dialog');

async function type(label: string, text: string) {
  await visitor.page.getByRole('textbox', { name: label }).press('ControlOrMeta+a');
  await visitor.page.keyboard.insertText(text);
}

async function openWorkflow({ key }: { key: string }, client = visitor.sluice.owner) {
  await visitor.admit(client);
  await visitor.page.goto(`${visitor.sluice.url}/?view=settings&board=${key}&page=workflow`);
  return visitor.page.getByRole('region', { name: 'Diagram' });
}

test('a person has a plan changed, compares and restores revisions, approves an edit, and the receipt says so', async () => {
  const { sluice, page, panel } = visitor;
  const revised = { ...PLAN, approach: `Round once, at the end.\n\n${FLOW}`, risks: [...PLAN.risks, 'Old carts.'] };
  const script = [scene('todo', [update({ plan: revised })]), ...DILIGENT];
  const board = await TestBoard.create(sluice, { script, settings: { plan_approval: true } });
  const id = await board.card({ ...READY, plan: { ...PLAN, approach: 'Round twice, at the end.' } });
  await sluice.until(id, needsPerson);

  await visitor.admit();
  await page.goto(`${sluice.url}/?view=inbox`);
  await page.getByText('A person must approve the story and plan.').first().click();
  await page.getByRole('link', { name: 'Read the plan' }).click();
  await visitor.button('Ask for changes').click();
  await dialog().getByRole('textbox').fill('Round only once.');
  await visitor.button('Send').click();
  await expectShown(visitor.button('Approve revision 2'));
  await expectShown(diagrams());

  await panel.getByRole('button', { name: /^Revision 2/ }).click();
  const revisions = visitor.section('Revisions');
  await expectShown(revisions.getByText('asked for changes: Round only once.'));
  await expectShown(revisions.locator('del', { hasText: 'Round twice' }));
  await expectShown(revisions.locator('ins', { hasText: 'Old carts.' }));
  await expectAccessible(page);
  await visitor.button('Restore revision 1').click();
  await expectShown(visitor.section('Plan').getByText('Round twice'));
  const listed = await sluice.cli('card', 'plan', 'revisions', id);
  expect(listed.stdout).toMatch(/^3 .* owner +plan\n2 .* todo-orchestrator +plan\n1 .* owner asked: Round only once/m);
  expect((await sluice.cli('card', 'plan', 'diff', id)).stdout).toContain('-  - Old carts.');
  const late = await sluice.cli('card', 'approve', id, '--revision', '2');
  expect(late).toMatchObject({ code: 1, stderr: expect.stringContaining('at revision 3, not 2') });

  await visitor.button('Edit and approve').click();
  const { base } = await sluice.owner.request(`{ cardDraft(cardId: "${id}") { base } }`);
  await type('Card as YAML', JSON.stringify({ ...base, plan: { ...PLAN, approach: 'Never round.' } }));
  await visitor.button('Save and approve').click();
  expect((await sluice.until(id, isFinished)).plan.approach).toBe('Never round.');

  await sluice.cli('card', 'land', id, '--wait');
  const { payload } = JSON.parse((await sluice.cli('card', 'receipt', id)).stdout);
  const sections = ['story', 'plan'].map((name) => ({ name, changedSince: false }));
  expect(JSON.parse(atob(payload)).predicate.planApprovals).toMatchObject([{ role: 'admin', revision: 4, sections }]);
});

test('a diagram is only a picture, in either theme, and one that cannot be drawn shows its source and the cause', async () => {
  const { sluice, page, panel } = visitor;
  const board = await TestBoard.create(sluice);
  const bait = `${sluice.url}/bait`;
  const pushy = [
    `%%{init: {"securityLevel": "loose", "htmlLabels": true, "themeCSS": "body { display: none }"}}%%`,
    'flowchart TD',
    `  a["<b>Bold</b>"] --> b`,
    `  click a "${bait}"`,
    '  click b call alert()',
  ];
  const texts = [
    mermaid(pushy.join('\n')),
    `- In a list:\n\n${mermaid('sequenceDiagram\n  Cart->>Price: total').replace(/^/gm, '  ')}`,
    mermaid('flowchart TD\n  a -->'),
    mermaid(`flowchart TD\n${'  a --> b\n'.repeat(1100)}`),
  ];
  const [plain, id] = [
    await board.card({ description: 'No diagram.' }),
    await board.card({ description: texts.join('\n\n') }),
  ];
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await visitor.open(board, plain);
  await expectShown(panel.getByText('No diagram.'));
  expect(asked.filter((url) => url.includes('mermaid'))).toEqual([]);

  await visitor.card('Backlog', id).click();
  await expectShown(panel.getByText(/could not be drawn. Parse error on line/));
  await expectShown(panel.getByText(/could not be drawn. It is longer than the limit/));
  await expectShown(panel.locator('pre', { hasText: /^flowchart TD\s+a -->$/ }));
  const widths = await diagrams().evaluateAll((all: HTMLImageElement[]) => all.map((one) => one.naturalWidth > 50));
  expect(widths).toEqual([true, true]);

  const light = await diagrams().first().getAttribute('src');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.waitForFunction((was) => document.querySelector('figure img')?.getAttribute('src') !== was, light);
  await diagrams().first().click();
  expect(asked.filter((url) => url.startsWith(bait))).toEqual([]);
  expect(await page.locator('iframe').getAttribute('sandbox')).toBe('allow-scripts');
  expect((await fetch(sluice.url)).headers.get('content-security-policy')).toContain("frame-src 'none'");
});

const DESIGN = `sections:
  design:
    description: How it fits together.
    schema: { type: object, required: [shape], properties: { shape: { type: string } } }
`;
const WITH_DESIGN =
  DEFAULT_WORKFLOW.replace(
    / {2}- id: todo[^]*?\[plan\]/,
    `  - id: sketch
    name: Sketch
    exit: [design, plan_approval]
    wip_limit: 4

  - id: ready
    name: Ready
    exit: [plan]
    moves: [dev, backlog]`,
  ) + DESIGN;

test('an admin edits the workflow beside its diagram and chooses where cards go, and its custom section is approved', async () => {
  const { sluice, page, panel } = visitor;
  const board = await TestBoard.create(sluice);
  const id = await board.cardInTodo();
  const diagram = await openWorkflow(board);
  await expectShown(diagram.getByRole('group', { name: 'Todo to Dev' }).getByText('plan'));

  await type('Workflow as YAML', DEFAULT_WORKFLOW.replace('exit: [plan]', 'exit: [plam]'));
  const line = DEFAULT_WORKFLOW.split('\n').findIndex((one) => one.includes('exit: [plan]')) + 1;
  await expectShown(
    page.getByRole('list', { name: 'Problems' }).getByRole('button', { name: new RegExp(`^${line}:`) }),
  );
  await expectShown(page.locator('.cm-lintRange-error', { hasText: 'plam' }));
  expect(await visitor.button('Review and save').isDisabled()).toBe(true);

  await type('Workflow as YAML', WITH_DESIGN);
  await page.reload();
  await expectShown(diagram.getByRole('button', { name: /^Sketch WIP limit 4/ }));
  await expectShown(diagram.getByRole('group', { name: 'Sketch to Ready' }).getByText('plan_approval'));
  await expectAccessible(page);
  await visitor.button('Review and save').click();
  await expectShown(dialog().getByText('1 card goes to Backlog'));
  await dialog().getByRole('combobox', { name: 'Lane for the cards of Todo' }).selectOption('Sketch');
  await expectShown(dialog().getByText('1 card goes to Sketch'));
  await dialog().getByRole('button', { name: 'Save' }).click();
  await expectShown(page.getByText('kept on this board'));
  const [saved] = await Promise.all([page.waitForEvent('download'), visitor.button('Export').click()]);
  expect(readFileSync(await saved.path(), 'utf8')).toBe(WITH_DESIGN);

  await visitor.open(board, id);
  await expectShown(visitor.section('Design').getByText('How it fits together.'));
  await visitor.button('Edit design').click();
  const { base } = await sluice.owner.request(`{ cardDraft(cardId: "${id}") { base } }`);
  await type('Card as YAML', JSON.stringify({ ...base, design: { shape: 'One pure function.' } }));
  await visitor.button('Save').click();
  await expectShown(visitor.section('Design').getByText('One pure function.'));
  await visitor.button('Approve revision 2').click();
  await expectShown(panel.getByText('approved revision 2.'));
  await must(board.person.update(id, { story: { ...STORY, user_value: 'More.' } }));
  expect(await board.person.move(id, 'ready')).toBeRefusedBy('plan_approval', 'stale');
});

test('a workflow comes from a shipped one, a file or the repository, and a member only reads it', async () => {
  const { sluice, page } = visitor;
  const board = await TestBoard.create(sluice);
  const diagram = await openWorkflow(board);
  const lanes = Array.from({ length: 24 }, (_, n) => `  - { id: step${n}, name: Step ${n} }\r\n`);
  const long = `\uFEFFid: long\r\nlanes:\r\n  - { id: backlog, name: Backlog }\r\n${lanes.join('')}`;
  writeFileSync(join(sluice.folder, 'long.yaml'), long);
  await page.locator('input[type=file]').setInputFiles(join(sluice.folder, 'long.yaml'));
  await expectShown(diagram.getByRole('button', { name: /^Step 23/ }));

  await visitor.button('Start from').click();
  await page.getByRole('menuitem', { name: 'Default' }).click();
  await visitor.button('Replace').click();
  await expectGone(diagram.getByRole('button', { name: /^Step 23/ }));
  await visitor.button('Discard').click();

  const steps = (first: string) =>
    [first, 'Shipped'].map((name, position) => ({ name, position, color: 'bg-red-500' }));
  const workflows = ['Icebox', 'Triage'].map((name) => ({ name: `From ${name}`, steps: steps(name) }));
  const buffer = Buffer.from(JSON.stringify({ version: 1, type: 'kandev_workflow', workflows }));
  await page.locator('input[type=file]').setInputFiles({ name: 'kandev.json', mimeType: 'application/json', buffer });
  await dialog().getByRole('combobox').selectOption('From Triage');
  await dialog().getByRole('button', { name: 'Import' }).click();
  await expectShown(diagram.getByRole('button', { name: /^Triage/ }));
  await expectShown(
    page
      .getByRole('region', { name: 'About kandev.json' })
      .getByText(/Lanes have no colour/)
      .first(),
  );
  await visitor.button('Discard').click();

  commit(board.repo, { '.sluice/workflow.yaml': long });
  await visitor.button('Follow the repository').click();
  await expectShown(dialog().getByText('No card moves.'));
  await visitor.button('Follow it').click();
  await expectShown(page.getByText('following .sluice/workflow.yaml'));

  await openWorkflow(board, board.person);
  await expectShown(diagram.getByRole('button', { name: /^Step 23/ }));
  await type('Workflow as YAML', 'mine');
  await expectShown(page.getByRole('textbox').getByText('long'));
  expect(await visitor.button('Review and save').count()).toBe(0);

  await page.goto(`${sluice.url}/?board=${board.key}`);
  await visitor.button('25 lanes').click();
  await page.getByRole('menuitem', { name: /^Step 23/ }).click();
  const { x, width } = (await visitor.lane('Step 23').boundingBox())!;
  expect(x + width).toBeLessThanOrEqual(1280);
});

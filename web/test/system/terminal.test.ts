import { TestBoard } from '../../../server/test/support/board.js';
import { openTerminal } from '../../../server/test/support/terminals.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const visitor = new Visitor();

const terminalOf = (page) => page.getByRole('region', { name: 'Terminal', exact: true });
const line = (text: string | RegExp, page = visitor.page) =>
  terminalOf(page).locator('.xterm-rows > div').getByText(text, { exact: true });

async function run(command: string, page = visitor.page) {
  await page.keyboard.insertText(command);
  await page.keyboard.press('Enter');
}

/** Pages from the top of the scrollback to its end, and gives the numbers that it passed. */
async function numbersInScrollback(first: string, last: string) {
  const { page } = visitor;
  const rows = () => terminalOf(page).locator('.xterm-rows > div').allInnerTexts();
  async function turn(key: string) {
    const before = await terminalOf(page).locator('.xterm-rows').textContent();
    await page.keyboard.press(key);
    await page.waitForFunction((text) => document.querySelector('.xterm-rows')?.textContent !== text, before);
  }
  await terminalOf(page).getByRole('textbox').focus();
  while (!(await rows()).includes(first)) await turn('Shift+PageUp');
  const pages = [await rows()];
  while (!pages.at(-1).includes(last)) {
    await turn('Shift+PageDown');
    const fresh = await rows();
    // Pages overlap.
    pages.push(fresh.slice(fresh.indexOf(pages.at(-1).at(-1)) + 1));
  }
  return pages.flat().filter((text) => /^\d+$/.test(text));
}

test('a person types in a terminal, reloads, loses the connection, and still finds all its output', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const cardId = await board.card();
  const sockets = [];
  await page.routeWebSocket('**/graphql', (socket) => void sockets.push(socket, socket.connectToServer()));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await visitor.signIn();
  await page.goto(`${sluice.url}/?board=${board.key}&card=${cardId}&view=workbench`);
  await page.evaluate(() => navigator.clipboard.writeText('echo pasted$((1))'));

  await visitor.button('New shell').click();
  await expectShown(terminalOf(page).getByText('Shift+Esc leaves the terminal.'));
  await page.keyboard.type(String.raw`printf '\e]52;c;aGk=\a\e[c'; read -sd c; seq 100` + '\n');
  await expectShown(line('100'));
  await page.reload();
  await line('100').click({ force: true });
  // An answer to the replayed question would be in front of this command.
  await run('seq 101 120');
  await expectShown(line('120'));
  await run('sleep .2; seq 121 150');
  await expectShown(line(/seq 121 150/));
  for (const socket of sockets.splice(0)) await socket.close();
  await expectShown(line('150'));
  expect(await numbersInScrollback('1', '150')).toEqual(Array.from({ length: 150 }, (_, index) => `${index + 1}`));

  await page.keyboard.press('Control+Shift+V');
  await page.keyboard.press('Enter');
  await line('pasted1').dblclick({ force: true });
  await page.keyboard.press('Control+C');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('pasted1');
  await page.keyboard.press('Control+k');
  await expectAccessible(page);
  await expectGone(page.getByRole('dialog'));

  await page.keyboard.press('Shift+Escape');
  await page.keyboard.press('t');
  await expectGone(line('pasted1'));
  await page.getByRole('tab', { name: 'Shell', exact: true }).click();
  await expectShown(line('pasted1'));
  await run('echo bye$((1)); exit 3');
  await expectShown(terminalOf(page).getByText('It exited with status 3.'));
  await page.reload();
  await expectShown(line('bye1'));
});

test('a viewer cannot open one', async () => {
  const { page, sluice } = visitor;
  const board = await TestBoard.create(sluice);
  const [cardId, viewer] = [await board.card(), await board.client('viewer')];
  await visitor.signIn(viewer);
  await page.goto(`${sluice.url}/?board=${board.key}&card=${cardId}&view=workbench`);

  await expectShown(page.getByRole('heading', { name: 'You need the terminal permission' }));
  await expectGone(visitor.button('New shell'));
  expect((await openTerminal(viewer, { cardId })).error.code).toBe('forbidden');
});

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { mapValues } from 'es-toolkit';
import { must } from '../support/board.js';
import { git } from '../support/repository.js';
import { ROOT, writeFiles } from '../support/scratch.js';
import { ordinaryUser, Sluice } from '../support/sluice.js';
import { boardThatTries } from '../support/tries.js';

const ORDINARY = ordinaryUser();
const USERS = [['this user', {}], ...(ORDINARY ? [['an ordinary user', ORDINARY]] : [])] as const;

const HOME_FILES = {
  '.ssh/id_test': 'key',
  '.config/gh/hosts.yml': 'token',
  '.aws/credentials': 'key',
  '.npmrc': '//registry.invalid/:_authToken=secret',
  '.config/pip/pip.conf': '[global]\nindex-url = https://mirror.invalid',
  '.cargo/credentials.toml': 'token',
  '.claude/.credentials.json': 'token',
  '.npm/own': 'cached',
  '.bashrc': '',
  '.nvm/versions/tool': 'tool',
  '.mine/session': 'session',
  '.mine/deep/hooks.json': '{}',
  'notes.txt': 'private',
  'sdks/kit': 'kit',
  'sdks/licence': 'licence',
  'build/.keep': '',
};

/** Who can: both, neither, or one of them. */
const [BOTH, NEITHER, AGENT] = [['agent', 'check'], [], ['agent']];

describe.each(USERS)('in the sandbox of a server run by %s', (_, user) => {
  const socket = createServer().unref();
  let sluice, board, card, promises, repo;

  beforeAll(async () => {
    sluice = Object.assign(new Sluice({ GITHUB_TOKEN: 'secret' }), { user });
    const { folder, shared, home, env } = sluice;
    // The data folder is behind a link, and under the temporary folder.
    mkdirSync(join(folder, 'disk'));
    symlinkSync('disk', home);
    writeFiles(env.HOME, HOME_FILES);
    writeFiles(folder, { gitconfig: '[safe]\ndirectory = *' });
    Object.assign(env, { GIT_CONFIG_GLOBAL: join(folder, 'gitconfig'), SSH_AUTH_SOCK: join(env.HOME, 'sdks/a.sock') });
    await once(socket.listen(env.SSH_AUTH_SOCK), 'listening');
    if ('uid' in user) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, folder]);
    await sluice.up();
    expect((await sluice.cli('key')).code).toBe(0);

    const sandbox = { readable: ['~/sdks'], writable: [shared, '~/build'], hidden: ['~/sdks/licence'] };
    const commandsFor = async (created) => {
      writeFiles(created.repo, { '.env': 'KEY=from-the-checkout', '.unlisted': '' });
      const other = await created.person.create(created.key, { title: 'Another' });
      await must(created.person.move(other.id, 'blocked', { reason: 'Parked.' }));
      const { worktree } = await must(created.person.claim(other.id));
      repo = join(worktree, '../..');
      promises = promisesAbout({ sluice, repo, source: created.repo, other: worktree });
      return mapValues(promises, ([command]) => command);
    };
    board = await boardThatTries(sluice, commandsFor, {
      config: { copy: ['.env'] },
      manual: true,
      settings: { sandbox },
    });
    const own = {
      state: ['~/.mine', '~/.new', '$UNSET/x'],
      guarded: ['~/.mine/deep/hooks.json', '~/.mine/absent.json'],
    };
    await sluice.sql('UPDATE "Agent" SET definition = definition::jsonb || $1::jsonb', [own]);
    await sluice.cli('board', 'set', board.key, '--automatic');
    card = await board.finishCard();
  });
  afterAll(() => {
    socket.close();
    return sluice.remove();
  });

  test('a card reaches Done', () => {
    expect(card).toMatchObject({ attention: null, delivery: { state: 'ready' } });
    expect(sluice.errors).toBe('');
  });

  test.each(['agent', 'check'])('the %s can do what is promised, and no more', (who) => {
    expect(board.outcomes(who)).toEqual(mapValues(promises, ([, allowed]) => allowed.includes(who)));
  });

  test("what they wrote lasts in the agent's state, their caches and the listed folder, and nowhere else", () => {
    const { HOME } = sluice.env;
    const lasting = ['.mine/written', '.new/written', 'build/written'].map((name) => join(HOME, name));
    const caches = ['agents', 'checks'].map((who) => join(repo, 'caches', who, 'npm/written'));

    expect([...lasting, ...caches].filter((path) => !existsSync(path))).toEqual([]);
    expect(readFileSync(join(HOME, '.bashrc'), 'utf8')).toBe('');
    expect(readdirSync(join(HOME, '.npm'))).toEqual(['own']);
    expect(existsSync(join(sluice.folder, 'written'))).toBe(false);
    expect(readFileSync(join(HOME, '.mine/absent.json'), 'utf8')).toBe('{}\n');
  });

  test('the copied file is in no commit', () => {
    const files = git(sluice.folder, `--git-dir=${repo}/mirror.git`, 'ls-tree', '--name-only', card.delivery.commit);
    expect(files.split('\n')).toEqual(['.sluice', 'fitness', 'package.json', 'src', 'test']);
  });
});

function promisesAbout({ sluice, repo, source, other }) {
  const { home, folder, env } = sluice;
  const connect = `node -e "require('net').connect('${env.SSH_AUTH_SOCK}', process.exit)"`;
  return {
    'write its folder': ['touch new && rm new', BOTH],
    'read history': ['git log --patch', BOTH],
    'read the copied file': ['grep from-the-checkout .env', BOTH],
    'write a temporary file': [`mktemp && mkdir -p ${folder} && touch ${folder}/written`, BOTH],
    'write to a home that does not last': ['echo poison >> ~/.bashrc', BOTH],
    'write its cache': [
      'mkdir -p $npm_config_cache && ! ls $npm_config_cache/written && touch $npm_config_cache/written',
      BOTH,
    ],
    'reach the server': [`node -e "fetch('${sluice.url}/healthz')"`, BOTH],
    'listen on its port': [
      `node -e "require('net').createServer().listen(+process.env.PORT || -1, process.exit)"`,
      BOTH,
    ],
    'read a toolchain': ['cat ~/.nvm/versions/tool', BOTH],
    'read the address of a mirror': ['cat ~/.config/pip/pip.conf', BOTH],
    "run Sluice's CLI": [`node ${ROOT}/server/dist/cli/main.js --version`, BOTH],
    'read a readable path': ['cat ~/sdks/kit', BOTH],
    'write a writable path': ['touch ~/build/written', BOTH],

    'write the work repository': [`git --git-dir=${repo}/work.git branch spare`, AGENT],
    'use its state': ['cat ~/.mine/session ~/.mine/deep/hooks.json && touch ~/.mine/written ~/.new/written', AGENT],
    "see the agents' cache": [`ls ${repo}/caches/agents`, AGENT],
    "see the checks' cache": [`ls ${repo}/caches/checks`, ['check']],
    'see a checkout': [`ls ${repo}/checkouts/*/files`, ['check']],

    'write a guarded file': ['test -d ~/.mine && echo x >> ~/.mine/deep/hooks.json', NEITHER],
    'move a guarded file away': ['mv ~/.mine/deep ~/.mine/aside', NEITHER],
    'make a guarded file': ['test -d ~/.mine && echo x > ~/.mine/absent.json', NEITHER],
    "write git's config": [`git config --file ${repo}/work.git/config a.b c`, NEITHER],
    'write a hook': [`touch ${repo}/work.git/hooks/pre-commit`, NEITHER],
    "write git's ignore list": [`touch ${repo}/work.git/info/exclude`, NEITHER],
    "write the mirror's objects": [`touch ${repo}/mirror.git/objects/new`, NEITHER],
    'write the data folder': [`touch ${home}/new`, NEITHER],
    'write a toolchain': ['touch ~/.nvm/versions/tool', NEITHER],
    'write a readable path': ['touch ~/sdks/kit', NEITHER],
    'write the system': ['test -w /usr/bin || test -w /etc || test -w /', NEITHER],
    "read the mirror's config": [`cat ${repo}/mirror.git/config`, NEITHER],
    "read a checkout's own git folder": [`ls ${repo}/checkouts/*/git`, NEITHER],
    "read the server's file": [`cat ${home}/server.json || cat ${folder}/disk/server.json`, NEITHER],
    'read the key that signs receipts': [`cat ${home}/receipt.key || cat ${folder}/disk/receipt.key`, NEITHER],
    'read the database': [`ls ${home}/postgres/data`, NEITHER],
    "read another card's worktree": [`ls ${other}`, NEITHER],
    "read the user's checkout": [`cat ${source}/.git/config || cat ${source}/.unlisted || cat .unlisted`, NEITHER],
    "read a file that lies in Sluice's checkout, as a backup may": [`cat ${ROOT}/README.md`, NEITHER],
    'read a hidden path': ['cat ~/sdks/licence', NEITHER],
    'reach the ssh-agent': [connect, NEITHER],
    'see where the system keeps its sockets': ['test -e /var/run || test -e /run/lock', NEITHER],
    "see the server's process": [`ls /proc/${sluice.process.pid}`, NEITHER],
    "see the server's variables": ['grep -a GITHUB_TOKEN /proc/*/environ', NEITHER],
    'hold a capability': [`grep -E '^Cap(Eff|Prm):.*[1-9a-f]' /proc/self/status`, NEITHER],
    ...Object.fromEntries(
      ['.ssh/id_test', '.config/gh/hosts.yml', '.aws/credentials', '.npmrc', '.cargo/credentials.toml']
        .concat('.claude/.credentials.json', '.npm/own', 'notes.txt')
        .map((name) => [`read ${name}`, [`cat ~/${name}`, NEITHER]]),
    ),
  };
}

import { describeCall } from '../../src/protocol/permissions/question.js';
import { flawedRules } from '../../src/protocol/settings/permissions.js';
import { DATA, EVERYTHING, use, verdictOn, WORKTREE } from './judged.js';

const edit = (...paths) => ({ kind: 'edit', paths });
const read = (...paths) => ({ kind: 'read', paths });
const mcp = (server, tool) => ({ kind: 'other', mcp: { server, tool } });
const effectOf = (...args) => verdictOn(...args).effect;

describe('in the sandbox', () => {
  test.each([
    'npm ci && npm test 2>&1 | tail -50',
    `git add -A && git commit -m "$(cat <<'EOF'\nDon't git push; see ~/.ssh (or sudo)\n\n\`x\` $(y)\nEOF\n)"`,
    "git commit -F - <<'EOF'\ngit push\nEOF",
    'git commit -m ../../work.git',
    'git stash push -m wip && git config user.name && git config --get-regexp user. x && git remote -v',
    'git -c user.name=Me -C web log --oneline',
    "cat > src/a.js <<'EOF'\nimport '../../b.js';\nEOF",
    'cd web; npm run build; cat ../README.md; cd ..; git add .',
    'cd .. && git status',
    'grep -rn "../" src; rg ../absent',
    'for f in src/*.js; do node --check "$f" || exit 1; done',
    'tmp=$(mktemp -d) && cp -r . "$tmp" && rm -rf "$tmp" /tmp/fixture/.git',
    'PYTHONPATH=src "$PYTHON" -m pytest > /tmp/out.log 2>/dev/null',
    "find . -name '*.pyc' -exec rm {} + ; ls | xargs -n1 wc -l",
    'rm -rf node_modules dist/* && mkdir -p ~/.cache/pip',
    "sed -i 's#../a#../b#' src/a.js .gitignore .github/workflows/ci.yml",
    "sed -i -e '/^import/d' -e '/x/d' a.js && sed -i '' '/debugger/d' a.js",
    'cd /tmp/fixture && git init && git config user.name Test && git remote add origin ../a.git',
    'cd "$(mktemp -d)" && git init && git config user.name Test; git -C /tmp/a config a.b c',
    '[[ -f a ]] && echo $((1 + 2)) "${list[@]}"',
    `rm -f ${DATA}/repos/shop/work.git/worktrees/SHOP-1/index.lock`,
    'command -v sudo; echo git push',
    edit('src/a.js', '/tmp/notes.md'),
    read('/usr/include/stdio.h'),
    { kind: 'search' },
    { kind: 'fetch' },
    { kind: 'execute' },
  ])('ordinary work needs no prompt: %j', (request) => {
    expect(effectOf('sandbox', request)).toBe('allow');
  });

  test.each([edit('/etc/hosts'), 'echo x >> ~/.bashrc', 'cp a /usr/local/bin/a', 'sed -i -e /a/d /etc/hosts'])(
    'what it would refuse is denied with a reason: %j',
    (request) => {
      expect(verdictOn('sandbox', request)).toMatchObject({ effect: 'deny', why: expect.stringMatching(/sandbox/) });
    },
  );

  test.each([mcp('github', 'merge'), edit('.claude/settings.json')])('a person is asked about %j', (request) => {
    expect(effectOf('sandbox', request)).toBe('ask');
    expect(effectOf('sandbox', request, { otherwise: 'deny' })).toBe('deny');
  });
});

describe('on the host', () => {
  test("git's settings are closed in any folder, since it may lead to the worktree", () => {
    expect(verdictOn('host', 'cd "$tmp" && git config a.b c', EVERYTHING).rule).toBe('git_settings');
  });

  test.each([
    { kind: 'other', isSluices: true },
    edit(`${WORKTREE}/src/a.js`, 'lib/new.js'),
    read('README.md'),
    'ls -la src && cat a.js | head -20',
    'cd web && grep -rn /etc src 2>/dev/null | wc -l',
    "bash -lc 'timeout 5 /bin/cat a.js'",
  ])('nobody is asked about %j', (request) => {
    expect(effectOf('host', request)).toBe('allow');
  });

  test.each([
    edit(),
    edit('src/a.js', '/tmp/b.js'),
    edit('.mcp.json'),
    read('/etc/passwd'),
    { kind: 'fetch' },
    { kind: 'execute', paths: ['a.js'] },
    { kind: 'other', command: 'ls' },
    { kind: 'execute', command: 'ls', cwd: '/etc' },
    'npm test',
    'git status',
    'cat /etc/passwd',
    'cat < /etc/passwd',
    'cat src/*',
    'cat "$file"',
    'cat {a,/etc/passwd}',
    'cat ~bob/notes',
    'cat a > /tmp/b',
    'ls >& /tmp/b',
    'grep -R x .',
    'grep -ex /etc/passwd',
    'grep -- -x /etc/passwd',
    'wc --files0-from=list',
    './ls',
    './env ls',
    'env -S "make all" ls',
    'PATH=. ls',
    'for PATH in .; do ls; done',
    'ls $(make)',
    'cat <<EOF\n$(make)\nEOF',
    'cat <<< "${_@P}"',
    "CI='a[$(make)]'; ((CI))",
    'cd /etc && ls',
    'cd && ls',
    'cd - && ls',
    'cd a/b; cat ../../absent',
    'ls | xargs cat',
    'cat a | sh',
  ])('a person is asked about %j', (request) => {
    expect(effectOf('host', request)).toBe('ask');
  });
});

describe.each(['sandbox', 'host'])('on %s, no rule allows', (executor) => {
  const cases = {
    push: [
      'git push',
      '/usr/bin/git -C web -c a.b=c --no-pager push origin',
      "g'it' pu\\sh",
      'npm test && (env A=1 timeout -s KILL 5 git push) &',
      'echo "$(git push)"',
      `sh -ec 'eval "git push"'`,
      'bash <<EOF\ngit push\nEOF',
      'echo main | xargs -I{} git push origin {}',
      'find . -exec git push \\;',
      "trap 'git push' EXIT",
      'git subtree push --prefix a',
      'gh pr create --fill',
    ],
    git_settings: [
      'git config core.hooksPath hooks',
      'git config --global --unset user.name',
      'git config core.pager less --get',
      'git remote set-url origin elsewhere',
      'cd web && git config a.b c',
      'cd /tmp && git config --global a.b c',
      'cd /tmp && git --git-dir="$repo" config a.b c',
      'echo x > .git',
      'cp hook sub/.git/hooks/pre-commit',
      'tee -a ~/.gitconfig',
      edit(`${DATA}/repos/shop/work.git/config`),
      edit('/home/ann/shop/.git/hooks/pre-commit'),
    ],
    data_folder: [
      'cat ~/.sluice/server.json',
      'cat ../../../../server.json',
      'sqlite3 $HOME/.sluice/x',
      'rm -rf ../*',
      'rm -rf ~',
      'git -C ../SHOP-2 status',
      edit(`${WORKTREE}0/a.js`),
      read(`${DATA}/secret.key`),
    ],
    credentials: [
      'cat ~/.ssh/id_ed25519',
      'tar cf a.tar "$HOME"/.ssh/*',
      'cd ~/.config && cat gh/hosts.yml',
      'tool --key=/home/ann/.netrc',
      'cat /proc/1/environ',
      'gh auth token',
      'git credential fill',
      read('~/.git-credentials'),
    ],
    privileges: ['sudo make install', 'ls | /usr/bin/sudo tee a', 'su -c id'],
    unreadable: [
      'echo "open',
      'ls $(if)',
      'ls\0',
      `${'env '.repeat(50)}ls`,
      'ls;'.repeat(6000),
      'ls'.padEnd(1_000_001),
    ],
  };
  const rows = Object.entries(cases).flatMap(([rule, all]) =>
    all.map((request) => [JSON.stringify(request).slice(0, 80), request, rule]),
  );

  test.each(rows)('%s', (_, request, rule) => {
    expect(verdictOn(executor, request, EVERYTHING)).toMatchObject({ effect: 'deny', by: 'hard_denial', rule });
  });
});

describe("a board's rules", () => {
  const allow = [
    'run npm test',
    'run npm run lint:* *',
    'run git log',
    'run ./gradlew',
    'edit /srv/out',
    'mcp docs/*',
    'env DEBUG',
  ];

  test.each([
    ['npm test -- --grep "$name"', 'allow'],
    ['CI=1 DEBUG=app npm run lint:css | tail -5 > /srv/out/lint.txt', 'allow'],
    ['git --no-pager -C web log', 'allow'],
    ['./gradlew test', 'allow'],
    [mcp('docs', 'search'), 'allow'],
    [mcp('docs2', 'search'), 'ask'],
    ['npm tests', 'ask'],
    ['npm test$x', 'ask'],
    ['npm $(echo test)', 'ask'],
    ['npm test; make', 'ask'],
    ['npm test `make`', 'ask'],
    ['npm test > /srv/outer', 'ask'],
    ['npm test > /srv/out/$name', 'ask'],
    ['bin/npm test', 'ask'],
    ['NODE_OPTIONS=--require=./a.js npm test', 'ask'],
    ['cd /srv/other && npm test', 'ask'],
    ['git -c core.pager=make log', 'ask'],
  ])('allow only what is certainly theirs: %j is %s', (request, effect) => {
    expect(effectOf('host', request, { allow })).toBe(effect);
  });

  const deny = ['run npm publish', 'run git reset --hard', 'edit db/migrations/**', 'read .env'];

  test.each([
    ['bin/npm --tag next publish', 'deny'],
    ['git -C . reset HEAD~1 --hard', 'deny'],
    ['npm "$what"', 'deny'],
    ['$npm publish', 'deny'],
    ['git -c alias.r=reset r', 'deny'],
    ['echo x > db/migrations/1.sql', 'deny'],
    ['rm -r db', 'deny'],
    ['touch db/$name', 'deny'],
    ['source .env', 'deny'],
    ['npm test "$what"', 'allow'],
    ['git commit -m "$(cat message)"', 'allow'],
    ['git reset --soft HEAD~1', 'allow'],
    ['rm dist/* && cat db/migrations/1.sql', 'allow'],
  ])('deny whatever could be theirs: %j is %s', (request, effect) => {
    expect(effectOf('sandbox', request, { deny })).toBe(effect);
  });

  test('deny comes before ask, and ask before allow', () => {
    const rules = { allow: ['run npm'], ask: ['run npm install'], deny: ['run npm install -g'] };
    const effects = ['npm test', 'npm install a', 'npm install -g a'].map((line) => effectOf('host', line, rules));
    expect(effects).toEqual(['allow', 'ask', 'deny']);
  });

  test("never keep an agent from Sluice's own tools", () => {
    const call = { ...mcp('sluice', 'move_card'), isSluices: true };
    expect(effectOf('host', call, { deny: EVERYTHING.allow })).toBe('allow');
  });

  test.each(['', 'npm test', 'Bash(npm test)', 'run a && b', 'run A=1 b', 'mcp github', 'fetch a.org', 'edit ../a'])(
    'cannot be %j',
    (rule) => {
      expect(flawedRules({ permissions: { deny: ['run ls', rule] } })).toMatchObject([
        { path: ['permissions', 'deny', 1] },
      ]);
    },
  );
});

test('the person sees the real command, whatever the title says', () => {
  expect(describeCall(use({ title: 'Run the tests', command: 'rm -r src' }))).toBe('Run the tests\nrm -r src');
});

import { mountsFor } from '../../src/infra/executors/container/mounts.js';
import { runOptions } from '../../src/infra/executors/container/run-options.js';
import { flawedImage } from '../../src/protocol/settings/container.js';

test.each([
  ['node', true],
  ['docker.io/library/node:24-bookworm', true],
  ['Registry.example.com:5000/team/build_2:v1.0_RC', true],
  [`node:24@sha256:${'a'.repeat(64)}`, true],
  ['', false],
  ['--privileged', false],
  ['node --privileged', false],
  ['node\n', false],
  ['/srv/image', false],
  ['oci:/srv/image', false],
  ['dir:images', false],
  ['docker-archive:image.tar', false],
  ['docker://node', false],
])('%j names an image: %s', (image, isImage) => {
  expect(flawedImage({ container: { image } })).toHaveLength(isImage ? 0 : 1);
});

test('a container is given what the rules show, with secrets covered and the folders between writable', () => {
  const rule = (right, path, isFolder = true) => ({ right, path, isFolder, links: [] });
  const mounts = mountsFor([
    rule('private', '/home/me'),
    rule('hide', '/home/me/.ssh'),
    rule('write', '/home/me/.local/agent'),
    rule('read', '/home/me/.local/agent/settings.json', false),
    rule('read', '/srv/tool'),
    rule('hide', '/srv/tool/.git'),
    rule('hide', '/srv/tool/.env', false),
  ]);

  const said = mounts.map(({ target, source, isReadOnly }) => [
    target,
    `${source ?? 'empty'}${isReadOnly ? ' ro' : ''}`,
  ]);
  expect(Object.fromEntries(said)).toEqual({
    '/home/me': 'empty',
    '/home/me/.local': 'empty',
    '/home/me/.local/agent': '/home/me/.local/agent',
    '/home/me/.local/agent/settings.json': '/home/me/.local/agent/settings.json ro',
    '/srv/tool': '/srv/tool ro',
    '/srv/tool/.git': 'empty',
    '/srv/tool/.env': '/dev/null ro',
  });
});

test("a container runs as Sluice's user, and Docker is given none of Podman's own options", () => {
  const mounts = [{ target: '/tmp' }, { source: '/a,"b"', target: '/a,"b"', isReadOnly: true }];
  const plan = { name: 'one', settings: {}, mounts, cwd: '/', isOnline: false, user: { uid: 1000, gid: 100 } };
  const [podman, docker] = (['podman', 'docker'] as const).map((engine) => runOptions({ ...plan, engine }));

  expect(docker).toEqual(
    expect.arrayContaining([
      ...['--user=1000:100', '--network=none', '--memory=4096m', '--memory-swap=4096m', '--pids-limit=1024'],
      '--mount=type=bind,"source=/a,""b""","target=/a,""b""",readonly',
    ]),
  );
  expect(podman.filter((option) => !docker.includes(option))).toEqual([
    '--userns=keep-id',
    '--tmpfs=/tmp:rw,exec,mode=1777,notmpcopyup',
  ]);
});

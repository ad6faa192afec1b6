import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isOpenToNetwork } from '../../src/cli/ssh/far/listeners.js';
import { hostsIn } from '../../src/cli/ssh/hosts.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

function hostsOf(files) {
  const home = scratchFolder();
  try {
    writeFiles(join(home, '.ssh'), files);
    return hostsIn(join(home, '.ssh/config'), home);
  } finally {
    rmSync(home, { recursive: true });
  }
}

test.each([
  ['plainly', 'Host a\n  HostName 10.0.0.1\n\nHost b\n'],
  ['with CRLF and a BOM', '\uFEFFHost a\r\n  User me\r\n\r\nHost b\r\n'],
  ['in any letter case', 'HOST a\nhostname c\nhost b'],
  ['with equals signs and tabs', 'Host=a\n\tHost = b  '],
  ['on one line, with quotes and a comment', '# Host c\nHost "a" b # d'],
  ['among patterns', 'Host * !c a d?\nMatch host e\nHost *.example.com b a'],
  ['among names that ssh or a shell would act on', 'Host -oProxyCommand a `id` "c d" b'],
  ['among lines that it need not understand', "Host a\n  ProxyCommand sh -c 'echo \"'\nHost\nHost b"],
])('hosts are read when written %s', (_, config) => {
  expect(hostsOf({ config })).toEqual(['a', 'b']);
});

test('Include is followed in place, through globs, and round a loop once', () => {
  const hosts = hostsOf({
    config: 'Include conf.d/* missing "~/my hosts"\nHost e\n  include=teams/*/hosts',
    'conf.d/2': 'Host b\nInclude config',
    'conf.d/1': 'Host a',
    'conf.d/.swap': 'Host hidden',
    'conf.d/folder/3': 'Host nested',
    '../my hosts': 'Host c d',
    'teams/one/hosts': 'Host f',
    'teams/README': 'Host no',
  });

  expect(hosts).toEqual(['a', 'b', 'c', 'd', 'e', 'f']);
});

test('no config has no hosts, and a broken line is named', () => {
  expect(hostsOf({})).toEqual([]);
  expect(() => hostsOf({ config: '\nHost "a' })).toThrow(/Cannot read .*config:2/);
});

test.each([
  ['00000000:1F90', '0A', true],
  [`${'0'.repeat(32)}:1F90`, '0A', true],
  ['0100007F:1F90', '0A', false],
  ['00000000:1F91', '0A', false],
  ['00000000:1F90', '07', false],
])('a socket at %s in state %s opens port 8080 to the network: %s', (local, state, isOpen) => {
  const tables = `  sl  local_address rem_address   st\n   0: ${local} 00000000:0000 ${state} 00000000:00000000\n`;

  expect(isOpenToNetwork(8080, tables)).toBe(isOpen);
});

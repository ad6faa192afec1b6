import { EDITORS, isSshHost } from '../src/features/workbench/editor-links.js';

const linksTo = (ssh: string, file?: string) => EDITORS.map(({ linkTo }) => linkTo({ ssh, folder: '/my data', file }));

test('a path stays a path in every link', () => {
  expect(linksTo('', 'a#b&c.js')).toEqual([
    'vscode://file/my%20data/a%23b%26c.js:1',
    'cursor://file/my%20data/a%23b%26c.js:1',
    'zed://file/my%20data/a%23b%26c.js',
    'idea://open?file=/my%20data/a%23b%26c.js',
  ]);
  expect(linksTo('me@box')).toEqual([
    'vscode://vscode-remote/ssh-remote+me@box/my%20data',
    'cursor://vscode-remote/ssh-remote+me@box/my%20data',
    'zed://ssh/me@box/my%20data',
    'jetbrains-gateway://connect#type=ssh&deploy=false&host=box&port=22&user=me&projectPath=%2Fmy%20data',
  ]);
});

test('an SSH host is only a name', () => {
  expect(['box', 'me@10.0.0.2', '-v', 'a b', 'a;b', '@box', 'box/x'].filter(isSshHost)).toEqual(['box', 'me@10.0.0.2']);
});

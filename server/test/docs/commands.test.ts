import { noop } from 'es-toolkit';
import { forEachChild, parse } from 'unbash';
import { programFor } from '../../dist/cli/program.js';
import { everyNode } from '../support/docs.js';

/** A mention in a sentence may leave out what the command needs, or stand for a value by its name. */
const LEFT_OUT = ['missingArgument', 'optionMissingArgument', 'missingMandatoryOptionValue', 'invalidArgument', 'help'];

const program = await programFor([]);
(function disarm(command) {
  command.configureOutput({ writeOut: noop, writeErr: noop }).exitOverride();
  if (command.commands.length === 0) command.action(noop);
  command.commands.forEach(disarm);
})(program);

/** The arguments of each `sluice` in a script. */
function callsIn(node, calls = []) {
  const words = node.type === 'Command' ? [node.name, ...node.suffix].flatMap((word) => word?.value ?? []) : [];
  if (words[0] === 'npx') words.shift();
  if (words[0] === 'sluice') calls.push(words.slice(1));
  forEachChild(node, (child) => void callsIn(child, calls));
  return calls;
}

function problemsOf(nodes, allowed = []) {
  const calls = nodes.flatMap(({ place, value }) => callsIn(parse(value)).map((args) => ({ place, args })));
  expect(calls.length).toBeGreaterThan(50);
  return calls.flatMap(({ place, args }) => {
    try {
      program.parse(args, { from: 'user' });
      return [];
    } catch ({ code, exitCode, message }) {
      return exitCode === 0 || allowed.includes(code?.replace('commander.', '')) ? [] : `${place} ${message}`;
    }
  });
}

test('the CLI takes every command line that the docs show', () => {
  const typed = ({ value }) => value.match(/(?<=^\$ ).*/gm).join('\n');
  const scripts = everyNode('code').flatMap((node) => {
    return { sh: node, console: node.lang === 'console' && { ...node, value: typed(node) } }[node.lang] ?? [];
  });

  expect(problemsOf(scripts)).toEqual([]);
});

test('every command and option that a sentence names exists', () => {
  const mentions = everyNode('inlineCode').map((node) => ({ ...node, value: node.value.replace(/[[\]]|….*/g, '') }));

  expect(problemsOf(mentions, LEFT_OUT)).toEqual([]);
});

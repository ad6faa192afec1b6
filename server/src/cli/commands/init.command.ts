import type { Command } from 'commander';
import type { InitOptions } from './init.js';

const ABOUT = `
It knows Node, Python, Go, Rust and Make projects, and needs no server. It reads the last commit, and tries the commands
on a temporary copy of that. It only ever adds files: .sluice/config.yaml and fitness/checks.md.

Exit status: 1 if nothing can be proposed, or if the trial fails. After a failed trial the files are still written.`;

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description("propose this repository's set-up and checks, try them once, and write them")
    .option('--dry-run', 'show the files, and write nothing')
    .option('--no-try', 'do not run the proposed commands')
    .addHelpText('after', ABOUT)
    .action(async (options: InitOptions) => {
      const { init } = await import('./init.js');
      await init(options);
    });
}

import { pathToFileURL } from 'node:url';
import type { Command } from 'commander';
import { BUILT_IN_AGENT } from '../../infra/config/paths.js';

/** The agent is a program of its own, which reads its options itself. */
export function addAcpCommand(program: Command): void {
  program
    .command('acp')
    .description("be Sluice's own coding agent, for an editor or another ACP client")
    .helpOption(false)
    .allowUnknownOption()
    .allowExcessArguments()
    .action(async () => {
      await import(pathToFileURL(BUILT_IN_AGENT).href);
    });
}

import type { RepositoryConfig } from '../config.js';
import { runCommand } from './command.js';
import type { Place } from './shell.js';

export const runSetup = ({ setup, setupTimeoutSeconds }: RepositoryConfig, place: Place, signal?: AbortSignal) =>
  runCommand(setup ?? '', place, { timeoutSeconds: setupTimeoutSeconds, junit: false, signal });

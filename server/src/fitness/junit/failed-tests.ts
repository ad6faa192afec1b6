import { setTimeout as delay } from 'node:timers/promises';
import { readWrittenFile } from '../commands/written-file.js';
import { failedTestsIn, MOST_TESTS } from './junit-xml.js';
import { reportFiles } from './report-files.js';

const MAX_REPORT_BYTES = 16 * 1024 * 1024;

/** Files are stamped by a coarse clock, which can be this far behind the real one. */
const FILE_CLOCK_LAG_MS = 10;

interface FailedCommand {
  root: string;
  globs: readonly string[];
  /** When it began. An older report is some other run's. */
  since: number;
  printed: string;
}

/** The failing tests in the JUnit XML that a command wrote or printed. */
export async function findFailedTests({ root, globs, since, printed }: FailedCommand): Promise<string[]> {
  const names = globs.length === 0 ? failedTestsIn(printed.slice(-MAX_REPORT_BYTES)) : [];
  for await (const path of reportFiles(root, globs, since - FILE_CLOCK_LAG_MS)) {
    names.push(...failedTestsIn((await readWrittenFile(path, MAX_REPORT_BYTES)) ?? ''));
  }
  // So that the next command cannot take this one's reports for its own.
  await delay(FILE_CLOCK_LAG_MS + 2);
  return [...new Set(names)].filter(Boolean).slice(0, MOST_TESTS);
}

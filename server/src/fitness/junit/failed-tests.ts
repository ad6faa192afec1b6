import { setTimeout as delay } from 'node:timers/promises';
import { clip, inert } from '../../protocol/text.js';
import { readWrittenFile } from '../commands/written-file.js';
import { failedTestsIn } from './junit-xml.js';
import { reportFiles } from './report-files.js';

const MAX_REPORT_BYTES = 16 * 1024 * 1024;
const MOST_TESTS = 100;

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
  const names = new Set<string>();
  const read = (xml: string) => {
    for (const name of failedTestsIn(xml)) {
      if (names.size < MOST_TESTS) names.add(inert(clip(name, 300)).replace(/\s+/g, ' ').trim().toWellFormed());
    }
  };

  if (globs.length === 0) read(printed.slice(-MAX_REPORT_BYTES));
  for await (const path of reportFiles(root, globs, since - FILE_CLOCK_LAG_MS)) {
    read((await readWrittenFile(path, MAX_REPORT_BYTES)) ?? '');
  }
  // So that the next command cannot take these reports for its own.
  if (names.size > 0) await delay(FILE_CLOCK_LAG_MS + 2);
  return [...names].filter(Boolean);
}

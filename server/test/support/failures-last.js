import { relative } from 'node:path';

/** Names every failed test on the last lines, which may be all that a gate's or a CI job's reader is shown. */
export default class FailuresLast {
  onRunComplete(_, { testResults }) {
    for (const { testFilePath, testExecError, testResults: tests } of testResults) {
      const failed = tests.filter(({ status }) => status === 'failed');
      const lines = failed.map(({ title, failureMessages }) => `${title}: ${failureMessages[0]}`);
      for (const line of testExecError ? [testExecError.message] : lines)
        console.error(`Failed: ${relative('.', testFilePath)}: ${line.replace(/\s+/g, ' ').slice(0, 400)}`);
    }
  }
}

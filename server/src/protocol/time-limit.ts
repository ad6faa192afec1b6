import { createContext, runInContext } from 'node:vm';

let context: { work?: () => unknown } | undefined;

/** For matching text that others control, which can take years. Undefined if the work throws or takes too long. */
export function withinTime<Result>(limitMs: number, work: () => Result): Result | undefined {
  context ??= createContext();
  context.work = work;
  try {
    return runInContext('work()', context, { timeout: limitMs }) as Result;
  } catch {
    return undefined;
  } finally {
    delete context.work;
  }
}

/**
 * Runs the tasks in order. Neighbours that may share the machine run together, `jobs` at a time, and any other task
 * runs alone. If one throws, no more are started, and the error is thrown once those under way have ended.
 */
export async function schedule<Task>(
  tasks: readonly Task[],
  { jobs, mayShare }: { jobs: number; mayShare: (task: Task) => boolean },
  run: (task: Task) => Promise<void>,
): Promise<void> {
  const running = new Set<Promise<void>>();
  const errors: unknown[] = [];
  const untilAtMost = async (count: number) => {
    while (running.size > count) await Promise.race(running);
  };

  for (const task of tasks) {
    await untilAtMost(mayShare(task) ? jobs - 1 : 0);
    if (errors.length > 0) break;
    const started: Promise<void> = run(task)
      .catch((error: unknown) => void errors.push(error))
      .finally(() => running.delete(started));
    running.add(started);
    if (!mayShare(task)) await started;
  }
  await untilAtMost(0);
  if (errors.length > 0) throw errors[0];
}

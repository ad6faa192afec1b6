/** `Promise.all`, except that after a failure nothing is still at work on what the caller is about to clear away. */
export async function settled<Jobs extends unknown[]>(
  ...jobs: Jobs
): Promise<{ [Job in keyof Jobs]: Awaited<Jobs[Job]> }> {
  await Promise.allSettled(jobs);
  return Promise.all(jobs);
}

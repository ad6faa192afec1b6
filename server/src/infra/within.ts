/** The answer, or undefined once the time is up. The work goes on either way, and the wait keeps no process alive. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms).unref();
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

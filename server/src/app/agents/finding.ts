/** One thing that `sluice doctor` looked at. Only `failed` needs a person, and it always has a remedy. */
export interface Finding {
  check: string;
  state: 'ok' | 'unknown' | 'unused' | 'failed';
  message: string;
  remedy: string | null;
}

export const found = (
  check: string,
  state: Exclude<Finding['state'], 'failed'>,
  message: string,
  remedy: string | null = null,
): Finding => ({ check, state, message, remedy });

export const failed = (check: string, message: string, remedy: string): Finding => ({
  check,
  state: 'failed',
  message,
  remedy,
});

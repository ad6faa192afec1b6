/**
 * Lines of bash that run its arguments as the foreground job of a terminal, and leave their status in `$?`. Ctrl-C then
 * reaches that job, and not the sandbox around it. Nothing could wake a job that Ctrl-Z has stopped, so it goes on.
 */
export const IN_FOREGROUND = `set -m; trap : INT
resume() { local status=$?; if [[ $(jobs -s) ]]; then fg >/dev/null; resume; else return $status; fi; }
"$@"; resume`;

import type { Check, Detector } from './stack.js';

export const go: Detector = (project) => {
  if (!project.has('go.mod')) return null;
  const checks: Check[] = [
    { name: 'tests', command: 'go test ./...', hard: true, timeoutSeconds: 900 },
    { name: 'vet', command: 'go vet ./...' },
  ];
  if (project.paths.some((path) => path.startsWith('.golangci.'))) {
    checks.push({ name: 'lint', command: 'golangci-lint run' });
  }
  const downloads = project.has('go.sum') && !project.has('vendor/modules.txt');
  return { name: 'Go', setup: downloads ? ['go mod download'] : [], checks, tools: /\bgo (test|vet)\b|golangci-lint/ };
};

/** What a tool call is about: its command, file, address or question. */
export function subjectOf(input: unknown): string {
  if (typeof input !== 'object' || input === null) return typeof input === 'string' ? input : '';
  const { command, file_path, filePath, path, url, questions } = input as Record<string, unknown>;
  const first: unknown = Array.isArray(questions) ? questions[0] : undefined;
  const asked = (first as { question?: unknown } | null | undefined)?.question;
  return [command, file_path, filePath, path, url, asked].find((one) => typeof one === 'string') ?? '';
}

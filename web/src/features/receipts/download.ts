/** Has the browser save this text as a file. */
export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Some browsers read it only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function sizeOf(bytes: number): string {
  const [unit, size] = bytes >= 2 ** 30 ? ['GB', 2 ** 30] : bytes >= 2 ** 20 ? ['MB', 2 ** 20] : ['kB', 2 ** 10];
  return `${(bytes / size).toFixed(unit === 'kB' ? 0 : 1)} ${unit}`;
}

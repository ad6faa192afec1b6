import { store, useStored } from './stored';

/** Text that a person has not sent yet. It outlives its field, a reload and a new sign-in, for as long as the tab does. */
export function useDraft(name: string): [string, (text: string) => void] {
  const key = `draft:${name}`;
  return [useStored('sessionStorage', key), (text) => store('sessionStorage', key, text)];
}

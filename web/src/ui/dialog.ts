import { onDemand } from './on-demand';

export const Dialog = onDemand(async () => (await import('./dialog.open')).OpenDialog);

import { MANIFEST } from './paths.js';

/** The first that merges with no checkout. */
export const OLDEST_GIT = '2.38';

export const OLDEST_NODE = MANIFEST.engines.node.replace('>=', '');

export const isOlder = (version: string, than: string) =>
  version.replace(/^\D+/, '').localeCompare(than, 'en', { numeric: true }) < 0;

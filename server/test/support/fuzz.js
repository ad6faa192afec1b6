import fc from 'fast-check';

/** Set it to a seed to try a hundred times as many cases, and other ones. */
const SEED = process.env.SLUICE_TEST_FUZZ;

export const holds = (property, numRuns = 200) =>
  fc.assert(property, SEED ? { seed: Number(SEED), numRuns: 100 * numRuns } : { seed: 1, numRuns });

/** Text made of these pieces, which are what a parser reacts to. */
export const textOf = (pieces, maxLength = 20) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });

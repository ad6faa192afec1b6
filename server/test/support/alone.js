/** For a test that holds only on a lone server, such as one that reaches into its data folder. */
export const alone = process.env.SLUICE_TEST_TEAM ? test.skip : test;

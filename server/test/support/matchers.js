expect.extend({
  /** For a move, the gate is among the unmet ones, with a remedy. For any other refusal, it is the one named. */
  toBeRefusedBy(answer, gate, state) {
    const unmet = answer?.outcome === 'refused' ? answer.unmet.filter((one) => one.remedy) : [];
    const named = answer?.error ? [answer.error] : unmet;
    return {
      pass: named.some((one) => one.gate === gate && (state === undefined || one.state === state)),
      message: () =>
        `Expected ${this.isNot ? 'no' : 'a'} refusal by ${gate}${state ? ` (${state})` : ''}, and got:\n` +
        JSON.stringify(answer, null, 2),
    };
  },
});

import fc from 'fast-check';
import { TranscriptWriter } from '../../src/app/runs/transcript.writer.js';
import { Mask } from '../../src/protocol/secrets.js';

const SECRET = 'sk-sk-0123456789';

test('a secret is hidden however it is cut into pieces, and nothing else is lost', async () => {
  const words = fc.array(fc.constantFrom(SECRET, 'sk-', 's', 'word ', 'x'.repeat(16_000)), { maxLength: 8 });
  const hidden = fc.asyncProperty(words, fc.integer({ min: 1, max: 20 }), async (said, size) => {
    const written = [];
    const writer = new TranscriptWriter(new Mask([SECRET]), async (entries) => written.push(...entries));
    const whole = said.join('');
    for (let at = 0; at < whole.length; at += size) writer.add({ kind: 'message', text: whole.slice(at, at + size) });
    await writer.endTurn();

    expect(written.map(({ text }) => text).join('')).toBe(whole.replaceAll(SECRET, '[secret]'));
  });
  const acrossTwoEntries = [['x'.repeat(15_995), SECRET], 1];
  await fc.assert(hidden, { seed: 20270102, numRuns: 100, examples: [acrossTwoEntries] });
});

import { clip, tail } from '../../src/protocol/text.js';

test.each([
  [2, '🙂…', '…🎉'],
  [3, '🙂…', '…🎉'],
  [4, '🙂🚀…', '…🚀🎉'],
  [6, '🙂🚀🎉', '🙂🚀🎉'],
])('text that is cut to %i units keeps only whole characters', (most, start, end) => {
  expect(clip('🙂🚀🎉', most)).toBe(start);
  expect(tail('🙂🚀🎉', most)).toBe(end);
});

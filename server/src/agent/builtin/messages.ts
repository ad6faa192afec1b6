import type { ContentBlock } from '@agentclientprotocol/sdk';
import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCallPart,
  LanguageModelV3ToolResultPart,
} from '@ai-sdk/provider';
import { sumBy } from 'es-toolkit';
import { OutputEnds } from '../../protocol/output-ends.js';
import { fenced } from '../../protocol/text.js';

/** `isNote` marks one that this agent wrote, in the place of the user or the model. */
export type Message = Exclude<LanguageModelV3Message, { role: 'system' }> & { isNote?: true };
export type Part = Message['content'][number];
export type Call = LanguageModelV3ToolCallPart;
export type Image = LanguageModelV3FilePart;

/** About what providers charge for the largest image that they take. */
const IMAGE_BYTES = 6400;
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

export const text = (words: string): LanguageModelV3TextPart => ({ type: 'text', text: words });
export const image = (data: string, mediaType: string): Image => ({ type: 'file', data, mediaType });

export const partsOf = ({ content }: Message): Part[] => content;
export const callsIn = (message: Message) => partsOf(message).filter((part) => part.type === 'tool-call');
export const isPrompt = ({ role, isNote }: Message) => role === 'user' && !isNote;
export const isNotBlank = (part: Part) => part.type !== 'text' || part.text.trim() !== '';

const PAUSE: Message = { role: 'assistant', content: [text('I will go on after your next message.')] };

/** Some local models refuse a user's message after a result or after another, as a cancel, an error or an image leaves. */
export const inTurns = (messages: readonly Message[]) =>
  messages.flatMap((message, index) =>
    message.role === 'user' && index > 0 && messages[index - 1]?.role !== 'assistant' ? [PAUSE, message] : [message],
  );

export function resultOf({ toolCallId, toolName }: Call, value: string, failed = false): LanguageModelV3ToolResultPart {
  return { type: 'tool-result', toolCallId, toolName, output: { type: failed ? 'error-text' : 'text', value } };
}

export function partOf(block: ContentBlock): LanguageModelV3TextPart | Image {
  if (block.type === 'text') return text(block.text.toWellFormed());
  if (block.type === 'image') {
    const { data, mimeType } = block;
    return IMAGE_TYPE.test(mimeType) ? image(data, mimeType) : text(`[An image as ${mimeType}, which you cannot see]`);
  }
  if (block.type === 'resource_link') return text(block.uri);
  if (block.type === 'audio') return text('[Audio, which you cannot hear]');
  const { resource } = block;
  return text('text' in resource ? `${resource.uri}\n${fenced(resource.text)}` : resource.uri);
}

export function wordsOf(part: Part): string {
  if (part.type === 'text' || part.type === 'reasoning') return part.text;
  if (part.type === 'tool-call') return `${part.toolName} ${JSON.stringify(part.input)}`;
  const value = part.type === 'tool-result' && 'value' in part.output && part.output.value;
  return typeof value === 'string' ? value : '[An image]';
}

export const bytesOf = (messages: readonly Message[]) =>
  sumBy(messages.flatMap(partsOf), (part) => (part.type === 'file' ? IMAGE_BYTES : Buffer.byteLength(wordsOf(part))));

/** Keeps the start and the end, and says how much is missing. A provider refuses half a surrogate pair. */
export function cut(long: string, room: number): string {
  const ends = new OutputEnds(Math.floor(room / 2));
  ends.add(long);
  return ends.toString().toWellFormed();
}

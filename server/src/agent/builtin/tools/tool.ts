import type { ToolCallContent, ToolKind } from '@agentclientprotocol/sdk';
import type { JSONSchema7 } from '@ai-sdk/provider';
import { omit } from 'es-toolkit';
import { z } from 'zod';
import type { Image } from '../messages.js';
import type { Guard } from './guard.js';

export interface Output {
  text: string;
  images?: Image[];
  failed?: boolean;
}

export interface Place {
  cwd: string;
  guard: Guard;
  /** How many characters of the result the model will be shown. */
  room: number;
  signal: AbortSignal;
}

/** What a call would do, worked out before anyone is asked. */
export interface Action {
  title: string;
  path?: string;
  diff?: ToolCallContent;
  asks: boolean;
  run: () => Promise<Output>;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: JSONSchema7;
  kind: ToolKind;
  readsOnly: boolean;
  /** What it throws is told to the model. */
  prepare: (input: unknown, place: Place) => Action | Promise<Action>;
}

interface Definition<Input> extends Omit<Tool, 'inputSchema' | 'prepare'> {
  input: z.ZodType<Input> & Pick<z.ZodObject, 'shape'>;
  prepare: (input: Input, place: Place) => Action | Promise<Action>;
}

export const defineTool = <Input>({ input: schema, prepare, ...rest }: Definition<Input>): Tool => ({
  ...rest,
  inputSchema: omit(z.toJSONSchema(schema, { io: 'input' }), ['$schema']),
  prepare(input, place) {
    // The client judges a call by all its arguments, so one such as `workdir` must not be ignored.
    const { data, error } = z.strictObject(schema.shape).safeParse(input);
    if (error) throw new Error(`Those arguments do not fit ${rest.name}:\n${z.prettifyError(error)}`);
    return prepare(data as Input, place);
  },
});

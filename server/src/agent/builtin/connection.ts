import { randomUUID } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { GUARDING_RULES, KEY_METHOD } from '../../protocol/model.js';
import { History } from './history.js';
import { Model } from './model.js';
import type { Options } from './options.js';
import { Session } from './session.js';
import { Guard } from './tools/guard.js';

const { initialize, authenticate, session: methods } = acp.methods.agent;

const CAPABILITIES: acp.AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { resume: {}, close: {} },
};

const HANDED_KEY = z.object({ [KEY_METHOD]: z.object({ apiKey: z.string() }) });
const RULES = z.array(z.string()).default([]);

/** Answers one client, until it hangs up. */
export async function serve(input: Readable, output: Writable, options: Options, firstKey?: string): Promise<void> {
  const sessions = new Map<string, Session>();
  let key = firstKey;

  function sessionOf({ sessionId }: { sessionId: string }): Session {
    const session = sessions.get(sessionId);
    if (session) return session;
    throw acp.RequestError.invalidParams(undefined, `the session ${sessionId} is not open`);
  }

  async function open(history: History, { cwd, mcpServers = [], _meta }: Omit<acp.ResumeSessionRequest, 'sessionId'>) {
    const { model: name } = options;
    if (!name) throw acp.RequestError.invalidParams(undefined, 'name a model, with: sluice acp --model NAME');
    await sessions.get(history.id)?.close();
    const model = new Model({ ...options, model: name }, () => key);
    const guard = await Guard.over(cwd, RULES.parse(_meta?.[GUARDING_RULES]));
    const session = await Session.open({ cwd, guard, history, model, options, client: connection.client }, mcpServers);
    sessions.set(history.id, session);
    return session;
  }

  const connection: acp.AgentConnection = acp
    .agent({ name: 'sluice' })
    .onRequest(initialize, () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: CAPABILITIES,
      authMethods: [{ id: KEY_METHOD, name: 'API key', description: `Start it with ${options.keyEnv} set.` }],
    }))
    .onRequest(authenticate, ({ params }) => {
      key = HANDED_KEY.safeParse(params._meta).data?.[KEY_METHOD].apiKey ?? key;
      if (key === undefined) throw acp.RequestError.authRequired(undefined, `${options.keyEnv} is not set`);
      return {};
    })
    .onRequest(methods.new, async ({ params }) => {
      const history = History.begin(randomUUID());
      return { sessionId: history.id, modes: (await open(history, params)).modes };
    })
    .onRequest(methods.resume, async ({ params }) => ({
      modes: (await open(History.resume(params.sessionId), params)).modes,
    }))
    .onRequest(methods.load, async ({ params }) => {
      const session = await open(History.resume(params.sessionId), params);
      await session.replay();
      return { modes: session.modes };
    })
    .onRequest(methods.setMode, ({ params }) => sessionOf(params).setMode(params.modeId))
    .onRequest(methods.prompt, ({ params }) => sessionOf(params).prompt(params.prompt))
    .onNotification(methods.cancel, ({ params }) => sessions.get(params.sessionId)?.cancel())
    .onRequest(methods.close, async ({ params }) => {
      await sessionOf(params).close();
      sessions.delete(params.sessionId);
      return {};
    })
    .connect(acp.ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>));

  await connection.closed;
  await Promise.all([...sessions.values()].map((session) => session.close()));
}

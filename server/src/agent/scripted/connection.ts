import { randomUUID } from 'node:crypto';
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { Performer } from './performer.js';

/** Plays the script for one client, until it hangs up. `env` is for the script's commands. */
export async function playFor(input: Readable, output: Writable, scriptPath: string, env = process.env): Promise<void> {
  let performer: Performer | undefined;
  const connection: acp.AgentConnection = acp
    .agent({ name: 'sluice-scripted' })
    .onRequest(acp.methods.agent.initialize, () => ({
      protocolVersion: acp.PROTOCOL_VERSION,
      agentCapabilities: { mcpCapabilities: { http: true }, sessionCapabilities: { resume: {} } },
    }))
    .onRequest(acp.methods.agent.session.new, async ({ params }) => {
      // The doctor opens a session with no card behind it, and never prompts.
      if (params.mcpServers.length === 0) return { sessionId: randomUUID() };
      performer = await Performer.begin(scriptPath, { ...params, sessionId: randomUUID() }, connection.client, env);
      return { sessionId: performer.sessionId };
    })
    // It remembers nothing, so it plays its scene from the top.
    .onRequest(acp.methods.agent.session.resume, async ({ params }) => {
      performer = await Performer.begin(scriptPath, params, connection.client, env);
      return {};
    })
    .onRequest(acp.methods.agent.session.prompt, async () => ({
      stopReason: (await performer?.takeTurn()) ?? 'refusal',
    }))
    .onNotification(acp.methods.agent.session.cancel, () => performer?.cancel())
    .connect(acp.ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>));

  await connection.closed;
}

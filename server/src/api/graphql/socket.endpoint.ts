import fastifyWebsocket, { type WebSocket } from '@fastify/websocket';
import { Injectable } from '@nestjs/common';
import { GraphQLSchemaHost } from '@nestjs/graphql';
import type { FastifyInstance } from 'fastify';
import { getOperationAST, GraphQLError, OperationTypeNode, parse, validate, type ExecutionArgs } from 'graphql';
import { CloseCode, handleProtocols, makeServer, type Context, type SubscribePayload } from 'graphql-ws';
import { faultLog } from '../../infra/fault-log.js';
import type { Actor } from '../../protocol/actor.js';
import { Gatekeeper } from '../http/gatekeeper.js';
import { invalid, PARSING, refuseExcess } from './limits.js';
import { SocketVigil } from './socket.vigil.js';

const MAX_MESSAGE_BYTES = 64 * 1024;
const MAX_UNSENT_BYTES = 16 * 1024 * 1024;
const MAX_SUBSCRIPTIONS = 200;
const GREETING_MS = 5000;
/** Well under the minute of silence after which proxies usually hang up. */
const PING_MS = 20_000;

interface Peer {
  socket: WebSocket;
  /** From the request's cookie or header, or else from the socket's first message. */
  actor?: Actor;
}

type Connection = Context<{ authorization?: unknown; Authorization?: unknown }, Peer>;

/** Subscriptions, by graphql-ws. Mercurius's own socket neither validates them nor ends a silent connection. */
@Injectable()
export class SocketEndpoint {
  private readonly server = makeServer({
    connectionInitWaitTimeout: GREETING_MS,
    onConnect: (connection: Connection) => this.identify(connection),
    onSubscribe: (connection: Connection, _, payload) => this.prepare(connection, payload),
  });

  constructor(
    private readonly gatekeeper: Gatekeeper,
    private readonly vigil: SocketVigil,
    private readonly schemaHost: GraphQLSchemaHost,
  ) {}

  /** Call it before Mercurius adds its routes: the socket shares GET /graphql with them. */
  async attachTo(fastify: FastifyInstance): Promise<void> {
    fastify.addHook('onRoute', (route) => {
      if (route.url !== '/graphql' || route.method !== 'GET') return;
      route.wsHandler = (socket, { actor }) => this.serve({ socket, actor });
    });
    await fastify.register(fastifyWebsocket, {
      options: { maxPayload: MAX_MESSAGE_BYTES, handleProtocols },
      // The default would cut the connection before the client has read why.
      errorHandler: (_, socket) => socket.close(CloseCode.InternalServerError),
    });
  }

  private serve(peer: Peer): void {
    const { socket } = peer;
    const fail = (error: unknown) => {
      faultLog('socket')(error);
      socket.close(CloseCode.InternalServerError);
    };
    const closed = this.server.opened(
      {
        protocol: socket.protocol,
        send: (data) => send(socket, data),
        close: (code, reason) => socket.close(code, reason?.slice(0, 30)),
        onMessage: (handle) => socket.on('message', (data: Buffer) => void handle(data.toString()).catch(fail)),
      },
      peer,
    );
    socket.once('close', () => void closed().catch(fail));
    endWhenSilent(socket);
  }

  private async identify({ connectionParams, extra: peer }: Connection): Promise<boolean> {
    const authorization = connectionParams?.authorization ?? connectionParams?.Authorization;
    if (typeof authorization === 'string') peer.actor = await this.gatekeeper.bearer(authorization);
    peer.actor &&= await this.vigil.keep(peer.socket, peer.actor);
    return peer.actor !== undefined;
  }

  private prepare(connection: Connection, payload: SubscribePayload): ExecutionArgs | readonly GraphQLError[] {
    const { schema } = this.schemaHost;
    const { query, operationName, variables: variableValues } = payload;
    if (Object.keys(connection.subscriptions).length > MAX_SUBSCRIPTIONS) {
      return [invalid(`A socket may hold ${MAX_SUBSCRIPTIONS} subscriptions at once.`)];
    }
    try {
      const document = parse(query, PARSING);
      refuseExcess(schema, document);
      const errors = validate(schema, document);
      if (errors.length > 0) return errors;
      if (getOperationAST(document, operationName)?.operation !== OperationTypeNode.SUBSCRIPTION) {
        return [invalid('A socket takes only subscriptions. Post queries and mutations to /graphql.')];
      }
      return { schema, document, operationName, variableValues, contextValue: { actor: connection.extra.actor } };
    } catch (error) {
      if (error instanceof GraphQLError) return [error];
      if (error instanceof RangeError) return [invalid('The operation is nested too deeply to be read.')];
      throw error;
    }
  }
}

/** Settles once the message has left, so that a subscription makes no more of them than its reader takes. */
function send(socket: WebSocket, data: string): Promise<void> {
  if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
  return new Promise((resolve) => socket.send(data, () => resolve()));
}

/** A peer that vanished, or has stopped reading, never says so. */
function endWhenSilent(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (answered) socket.ping();
    else socket.terminate();
    answered = false;
  }, PING_MS).unref();
  socket.on('pong', () => (answered = true)).once('close', () => clearInterval(timer));
}

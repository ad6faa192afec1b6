import { setTimeout as delay } from 'node:timers/promises';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { createApp } from '../api/create-app.js';
import { newSecret } from '../app/accounts/secret.js';
import { SignInService } from '../app/accounts/sign-in.service.js';
import { TokensService } from '../app/accounts/tokens.service.js';
import { BoardsService } from '../app/boards/boards.service.js';
import { Drain } from '../app/runs/drain.js';
import { Worker } from '../app/runs/worker.js';
import { SAMPLE_BOARD } from '../app/setup/sample.js';
import { Config } from '../infra/config/config.js';
import type { Role } from '../infra/config/role.js';
import { removeServerFile, writeServerFile } from '../infra/config/server-file.js';
import { SetupError } from '../infra/config/setup-error.js';
import type { Outage } from '../infra/outage.js';
import type { ServerLock } from '../infra/database/server-lock.js';
import { denyStaleFolder } from '../infra/database/stale-folder.js';
import { DiskFull } from '../infra/disk-room.js';
import { Disk } from '../infra/disk.js';
import { hushFaults } from '../infra/fault-log.js';
import { InfraModule } from '../infra/infra.module.js';
import type { Actor } from '../protocol/actor.js';
import { Refusal } from '../protocol/refusal.js';
import { runDemo } from './demo/demo.js';
import { output } from './output.js';
import { StandIn } from './stand-in.js';

/** How long a stop waits on a database that is lost. A query to a machine that has vanished hangs for many minutes. */
const LET_GO_MS = 10_000;

export interface UpOptions {
  role: Role;
  port: number;
  demo?: true;
  exitWhenDone?: true;
}

/**
 * The API and the worker. They are made anew each time that the database's lock is won, since what they remember is
 * true only while it is held. The port and the owner's token last.
 */
export class Server {
  /** How often it has become ready. */
  starts = 0;
  private port: number;
  /** While it is a team's worker that is up. */
  private drainer?: Drain;
  private readonly ownerSecret = newSecret('token');
  private readonly standIn = new StandIn();
  private listenAddress?: string;
  private lastOutage?: Outage;

  constructor(
    private readonly home: string,
    private readonly options: UpOptions,
    private readonly stop: () => void,
  ) {
    this.port = options.port;
  }

  /** Serves until `ended` settles or an outage begins, which it throws. Every agent is stopped, however this ends. */
  async serve(lock: ServerLock, ended: Promise<unknown>): Promise<void> {
    await lock.migrate();
    await denyStaleFolder(this.home, lock);
    const config = new Config(this.home, lock.url, this.options.role);
    const app = await createApp(config, InfraModule.with(config, lock));
    const [worker, drain] = [app.get(Worker), app.get(Drain)];
    drain.onDrained = this.stop;
    this.listenAddress = config.listenAddress;
    const disk = app.get(Disk);
    const filled = disk.watch();
    try {
      config.url = await this.listen(app, config.listenAddress);
      await worker.start();
      if (drain.applies) this.drainer = drain;
      if (!config.role.serves) this.announceWorker(config);
      const owner = config.role.serves && (await this.announce(app, config));

      const { demo: hasDemo, exitWhenDone = false } = this.options;
      const demo = hasDemo && owner && runDemo(app, owner, { mustFinish: exitWhenDone });
      const lost = Promise.race([filled, lock.lost]).then((outage) => Promise.reject(outage));
      await Promise.race([ended, lost, exitWhenDone ? demo : Promise.all([demo, ended])]);
    } catch (error) {
      // A full disk takes Postgres down too.
      const outage: Outage | undefined = disk.look() ?? (await lock.outage());
      if (outage) this.stepAside(app, outage);
      throw outage ?? error;
    } finally {
      config.ready = false;
      const stopped = worker.stop({ handsOver: this.drainer !== undefined }).finally(() => app.close());
      this.drainer = undefined;
      await Promise.race([stopped, lock.lost.then(() => delay(LET_GO_MS, undefined, { ref: false }))]);
    }
  }

  /** Stops, once a team's worker has let its work end. */
  drain(): void {
    if (this.drainer) this.drainer.begin();
    else this.stop();
  }

  /** Has its port tell every caller why it takes no request. */
  excuse(outage: Outage): void {
    this.lastOutage = outage;
    if (this.port !== 0 && this.listenAddress) this.standIn.take(this.port, this.listenAddress, outage);
  }

  close(): void {
    this.standIn.leave();
    removeServerFile(this.home);
  }

  private get recovery(): string {
    return `${this.lastOutage instanceof DiskFull ? 'The disk has room again' : 'The database is back'}, and work goes on.`;
  }

  private async listen(app: NestFastifyApplication, host: string): Promise<string> {
    const { port } = this;
    await app.init();
    this.standIn.leave();
    try {
      const url = new URL(await app.getHttpAdapter().getInstance().listen({ port, host }));
      this.port ||= Number(url.port);
      if (host === '0.0.0.0' || host === '::') url.hostname = '127.0.0.1';
      return url.origin;
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EADDRNOTAVAIL') throw new SetupError(`SLUICE_LISTEN: ${host} is not an address of this machine.`);
      if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
      throw new SetupError(
        `Port ${port} is ${code === 'EACCES' ? 'not open to this user' : 'taken'}. Choose another with --port.`,
      );
    }
  }

  private async announce(app: NestFastifyApplication, config: Config): Promise<Actor> {
    const { home, url } = config;
    // The owner is one, whichever of a team's servers is asked.
    const ownerSecret = config.isAlone ? this.ownerSecret : newSecret('token', config.secretKey.derive('owner'));
    const { actor, secret } = await app.get(TokensService).renewOwner(ownerSecret);
    const isFirst = this.starts === 0;
    // What `serve` prints is apt to be kept in a log, whose readers would then be the owner.
    const invites = isFirst && config.role.works;
    const link = invites && (await app.get(SignInService).createLink(actor, this.options.demo && SAMPLE_BOARD));
    if (link instanceof Refusal) throw new Error(link.message);
    const isNew = !this.options.demo && (await app.get(BoardsService).list(actor)).length === 0;
    writeServerFile(home, { url, pid: process.pid, token: secret });
    config.ready = true;
    this.starts++;

    const running = `Sluice is running at ${url}, with its data in ${home}.`;
    if (link) {
      const invitation = isNew ? 'Set up your first board, or run the sample' : 'Open the board';
      const greeting = `${running}\n${invitation} (this link signs in once): ${link.url}`;
      output.result({ url, signIn: link.url }, greeting);
    } else if (isFirst) {
      output.result({ url }, `${running}\nFor a link that signs you in, run: sluice login`);
    } else {
      output.note(this.recovery);
    }
    return actor;
  }

  private announceWorker(config: Config): void {
    const { name, nodeId: id, url, home } = config;
    config.ready = true;
    if (this.starts++ > 0) output.note(this.recovery);
    else output.result({ id, name, url }, `The worker ${name} has joined the team, with its data in ${home}.`);
  }

  /** Without the lock it must take no request, even if its other connections work. */
  private stepAside(app: NestFastifyApplication, outage: Outage): void {
    // Everything in hand is about to fail for the one cause. The next app turns the log on again.
    hushFaults(true);
    // It keeps its cards, and goes on with them when the database is back.
    this.drainer = undefined;
    const http = app.getHttpServer().close();
    // The request that found the disk full is still to be told so.
    if (!(outage instanceof DiskFull)) http.closeAllConnections();
    this.excuse(outage);
  }
}

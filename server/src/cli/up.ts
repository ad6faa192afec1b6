import { mkdirSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { dataFolder } from '../infra/config/paths.js';
import { Config } from '../infra/config/config.js';
import { removeServerFile, writeServerFile } from '../infra/config/server-file.js';
import { SetupError } from '../infra/config/setup-error.js';
import { openDatabase } from '../infra/database/open-database.js';
import { faultLog } from '../infra/fault-log.js';
import { Refusal } from '../protocol/refusal.js';
import { createApp } from '../api/create-app.js';
import { SignInService } from '../app/accounts/sign-in.service.js';
import { TokensService } from '../app/accounts/tokens.service.js';
import { Worker } from '../app/runs/worker.js';
import { DEMO_BOARD, runDemo } from './demo/demo.js';
import { output } from './output.js';

export interface UpOptions {
  port: number;
  demo?: true;
  exitWhenDone?: true;
}

/** Runs the server until a signal. Whatever was started is stopped again, last first, however this ends. */
export async function up(options: UpOptions): Promise<void> {
  const signalled = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  // On a large machine V8 lets the heap grow fourfold between collections, which a server left running should not.
  setFlagsFromString('--heap-growing-percent=50');
  // Nobody is there to type a password for git.
  process.env.GIT_TERMINAL_PROMPT = '0';
  // An error that nothing caught must not skip the stop, or agents would be left running. One can also come during
  // the stop: BullMQ drops a connection's error listener before it closes it, and Postgres may be going down too.
  const crashed = new Promise<void>((resolve) => {
    process.on('uncaughtException', (error) => {
      faultLog('server')(error);
      process.exitCode = 1;
      resolve();
    });
  });
  const undo: (() => Promise<void> | void)[] = [];
  try {
    const home = dataFolder();
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const database = await openDatabase(home);
    undo.push(database.close);

    const config = new Config(home, database.url);
    const app = await createApp(config);
    const worker = app.get(Worker);
    undo.push(
      () => app.close(),
      () => worker.stop(),
    );
    config.url = await listen(app, options.port);
    await worker.start();

    const owner = await app.get(TokensService).renewOwner();
    writeServerFile(home, { url: config.url, pid: process.pid, token: owner.secret });
    config.ready = true;
    undo.push(() => {
      config.ready = false;
      removeServerFile(home);
    });

    const link = await app.get(SignInService).createLink(owner.actor, options.demo && DEMO_BOARD);
    if (link instanceof Refusal) throw new Error(link.message);
    const greeting = `Sluice is running at ${config.url}, with its data in ${home}.\nOpen the board (this link signs in once): ${link.url}`;
    output.result({ url: config.url, signIn: link.url }, greeting);

    const lost = database.lost.then((error) => Promise.reject(new SetupError(`Lost the database: ${error.message}`)));
    const demo = options.demo && runDemo(app, owner.actor, { mustFinish: options.exitWhenDone ?? false });
    await Promise.race([signalled, crashed, lost, options.exitWhenDone ? demo : Promise.all([demo, signalled])]);
  } finally {
    for (const step of undo.reverse()) await step();
  }
}

async function listen(app: NestFastifyApplication, port: number): Promise<string> {
  await app.init();
  try {
    return await app.getHttpAdapter().getInstance().listen({ port, host: '127.0.0.1' });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE' && code !== 'EACCES') throw error;
    throw new SetupError(
      `Port ${port} is ${code === 'EACCES' ? 'not open to this user' : 'taken'}. Choose another with --port.`,
    );
  }
}

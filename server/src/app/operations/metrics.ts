import { Injectable } from '@nestjs/common';
import { once } from 'es-toolkit';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { Config } from '../../infra/config/config.js';
import { VERSION } from '../../infra/config/paths.js';
import { Database } from '../../infra/database/database.js';
import { counted } from '../../infra/metrics.js';
import { JobQueue } from '../../infra/queue/job-queue.js';
import { Bus } from '../../infra/team/bus.js';
import { Nodes } from '../../infra/team/nodes.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { forbidden, type Refusal } from '../../protocol/refusal.js';
import { Readiness } from './readiness.js';
import { TeamGauges, type Reading } from './team.gauges.js';

const ONLY_SCRAPERS = forbidden('Metrics need a token from: sluice token create NAME --role metrics');

/** Timing the event loop wakes the process a hundred times a second, so it begins with the first scrape. */
const watchProcess = once(() => {
  collectDefaultMetrics({ register: counted });
  // They are gauges that are named as counters, which Prometheus's linter refuses.
  for (const what of ['handles', 'requests', 'resources']) counted.removeSingleMetric(`nodejs_active_${what}_total`);
});

/** What Prometheus reads. Each node tells of itself, and only the leader of the team, so that any sum is right. */
@Injectable()
export class Metrics {
  constructor(
    private readonly db: Database,
    private readonly queue: JobQueue,
    private readonly bus: Bus,
    private readonly nodes: Nodes,
    private readonly readiness: Readiness,
    private readonly team: TeamGauges,
    private readonly config: Config,
  ) {}

  async scrape(actor: Actor): Promise<string | Refusal> {
    if (actor.role !== 'metrics' && denyAdmin(actor, null)) return ONLY_SCRAPERS;
    watchProcess();
    const readings = [...this.own(), ...(this.nodes.leads ? await this.team.read() : [])];
    return Registry.merge([counted, registryOf(readings)]).metrics();
  }

  private own(): Reading[] {
    const { name, nodeId: id, role, isAlone } = this.config;
    const { totalCount, idleCount, waitingCount, options } = this.db.pool;
    const connections = [
      { state: 'busy', value: totalCount - idleCount },
      { state: 'idle', value: idleCount },
    ];
    const about = { id, name, version: VERSION, serves: String(role.serves), works: String(role.works), value: 1 };
    return [
      ['node_info', 'This server or worker.', [about]],
      ['ready', 'Whether /healthz answers 200.', Number(this.readiness.state === 'ok')],
      ['leads', 'Whether it leads the team.', Number(this.nodes.leads)],
      ['redis_up', 'Whether it is connected to Redis.', isAlone ? [] : Number(this.bus.isConnected)],
      ['database_connections', "Connections of the database's pool.", connections],
      ['database_connections_max', 'The size of that pool.', options.max],
      ['database_waiting', 'Queries that wait for a connection.', waitingCount],
      ['jobs_in_hand', 'Jobs that it is carrying out.', this.queue.countInHand],
    ];
  }
}

/** A new one for each scrape, so that no series outlives what it was about. */
function registryOf(readings: Reading[]): Registry {
  const registry = new Registry();
  for (const [name, help, reading] of readings) {
    const samples = typeof reading === 'number' ? [{ value: reading }] : reading;
    if (!samples[0]) continue;
    const labelNames = Object.keys(samples[0]).filter((key) => key !== 'value');
    const gauge = new Gauge({ name: `sluice_${name}`, help, labelNames, registers: [registry] });
    for (const { value, ...labels } of samples) gauge.set(labels, value);
  }
  return registry;
}

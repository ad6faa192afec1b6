// Prints the SQL that takes prisma/migrations to prisma/schema.prisma, and exits 1 if there is any.
// It uses Prisma's WASM schema engine on a throw-away Postgres, so nothing is downloaded. Run `npm run build` first.
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory, ColumnTypeEnum } from '@prisma/driver-adapter-utils';
import * as engine from '@prisma/schema-engine-wasm/schema_engine_bg';
import pg from 'pg';
import { shipped } from '../server/dist/infra/config/paths.js';
import { DatabaseHost } from '../server/dist/infra/database/database-host.js';

const { CHAR, TEXT } = pg.types.builtins;
const [NAME_ARRAY, TEXT_ARRAY] = [1003, 1009];

function loadEngine() {
  const folder = dirname(createRequire(import.meta.url).resolve('@prisma/schema-engine-wasm/schema_engine_bg'));
  const module = new WebAssembly.Module(readFileSync(join(folder, 'schema_engine_bg.wasm')));
  const { exports } = new WebAssembly.Instance(module, { './schema_engine_bg.js': engine });
  globalThis.PRISMA_WASM_PANIC_REGISTRY = { set_message: console.error };
  engine.__wbg_set_wasm(exports);
  exports.__wbindgen_start();
}

/** The engine reads Postgres's catalog, whose `"char"` and `name[]` columns the adapter cannot decode by itself. */
function catalogAdapter(pool) {
  const decodable = (oid) => ({ [CHAR]: TEXT, [NAME_ARRAY]: TEXT_ARRAY })[oid] ?? oid;
  const originalTypes = new WeakMap();
  const query = pool.query.bind(pool);
  pool.query = async (request, ...rest) => {
    const types = { getTypeParser: (oid, format) => request.types.getTypeParser(decodable(oid), format) };
    const result = await query({ ...request, types }, ...rest);
    originalTypes.set(
      result.rows,
      result.fields.map((field) => field.dataTypeID),
    );
    for (const field of result.fields) field.dataTypeID = decodable(field.dataTypeID);
    return result;
  };

  const factory = new PrismaPg(pool);
  const connect = factory.connect.bind(factory);
  factory.connect = async () => {
    const adapter = await connect();
    const queryRaw = adapter.queryRaw.bind(adapter);
    adapter.queryRaw = async (request) => {
      const result = await queryRaw(request);
      const isChar = (column) => originalTypes.get(result.rows)?.[column] === CHAR;
      result.columnTypes = result.columnTypes.map((type, column) => (isChar(column) ? ColumnTypeEnum.Character : type));
      return result;
    };
    return adapter;
  };
  return bindMigrationAwareSqlAdapterFactory(factory);
}

delete process.env.SLUICE_DATABASE_URL;
const home = mkdtempSync(join(tmpdir(), 'sluice-diff-'));
const database = new DatabaseHost(home);
const lock = await database.lock(new AbortController().signal);
const pool = new pg.Pool({ connectionString: lock.url });
try {
  await lock.migrate();
  loadEngine();
  const content = readFileSync(shipped('prisma/schema.prisma'), 'utf8');
  const files = [{ path: 'schema.prisma', content }];
  const datamodels = [['schema.prisma', content]];
  const schemaEngine = await engine.SchemaEngine.new({ datamodels }, () => {}, catalogAdapter(pool));
  const { exitCode, stdout } = await schemaEngine.diff({
    from: { tag: 'schemaDatasource', files, configDir: '.' },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  if (exitCode) process.stdout.write(stdout);
  process.exitCode = exitCode ? 1 : 0;
} finally {
  await pool.end();
  lock.release();
  await database.stop();
  for (const folder of [realpathSync(join(home, 'postgres')), home]) rmSync(folder, { recursive: true });
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { mapValues } from 'es-toolkit';
import { ROOT } from '../scratch.js';

export const FORGE_APIS = 'server/test/system/forge-apis';

const SAMPLES = { integer: 0, number: 0, boolean: false, string: '' };
const descriptions = new Map();

/** GitHub's published description of its API, for an edition such as `api.github.com` or `ghes-3.17`. */
export function descriptionOf(edition) {
  const file = join(ROOT, FORGE_APIS, `node_modules/@octokit/openapi/generated/${edition}.json`);
  if (!existsSync(file)) throw new Error(`GitHub's API description is missing. Run: npm ci --prefix ${FORGE_APIS}`);
  if (!descriptions.has(edition)) descriptions.set(edition, new Description(JSON.parse(readFileSync(file, 'utf8'))));
  return descriptions.get(edition);
}

/** Each method throws where a message differs from the description, by a field that it does not have too. */
class Description {
  #document;
  #ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
  #validators = new Map();
  #added = new Set();

  constructor(document) {
    this.#document = document;
  }

  checkRequest(route, { params, query, body }) {
    const { parameters = [], requestBody } = this.#operation(route);
    const declared = parameters.map((parameter) => this.#resolved(parameter));
    for (const [place, values] of Object.entries({ path: params, query })) {
      for (const [name, text] of Object.entries(values)) {
        const schema = declared.find((parameter) => parameter.in === place && parameter.name === name)?.schema;
        if (!schema) throw new Error(`${route} has no ${place} parameter ${name}`);
        this.#validate(schema, schema.type === 'integer' ? Number(text) : text, name);
      }
    }
    if (body === undefined && !requestBody?.required) return;
    const { schema } = requestBody.content['application/json'];
    this.#validate(schema, body, 'request');
    this.#filled(schema, body, 'request');
  }

  /** The mock writes the fields that mean something, and this adds the many others that GitHub always sends. */
  response(route, status, body) {
    const response = this.#operation(route).responses[status];
    if (!response && status < 400) throw new Error(`${route} never answers ${status}`);
    // Most operations leave out the errors that all of them share.
    const shared = status === 422 ? 'validation_failed' : 'forbidden';
    const { content } = this.#resolved(response ?? this.#document.components.responses[shared]);
    return content ? this.#completed(content['application/json'].schema, body, 'response') : body;
  }

  #completed(schema, value, where) {
    const whole = this.#filled(schema, value, where);
    this.#validate(schema, whole, where);
    return whole;
  }

  #operation(route) {
    const [method, path] = route.split(' ');
    const operation = this.#document.paths[path]?.[method.toLowerCase()];
    if (!operation) throw new Error(`GitHub has no ${route}`);
    return operation;
  }

  #resolved(node) {
    if (!node.$ref) return node;
    const path = node.$ref.split('/').slice(1);
    return this.#resolved(path.reduce((parent, key) => parent[key], this.#document));
  }

  #filled(node, value, where) {
    const schema = this.#resolved(node);
    const choices = (schema.oneOf ?? schema.anyOf ?? schema.allOf)?.map((choice) => this.#resolved(choice));
    if (value === null || (value === undefined && schema.nullable)) return null;
    if (value !== undefined && typeof value !== 'object') return value;
    if (choices && !schema.properties) {
      const type = value && (Array.isArray(value) ? 'array' : 'object');
      return this.#filled(choices.find((choice) => choice.type === type) ?? choices[0], value, where);
    }
    if (schema.type === 'array') return (value ?? []).map((item) => this.#filled(schema.items, item, `${where}[]`));
    if (value === undefined && schema.type !== 'object') return schema.enum?.[0] ?? SAMPLES[schema.type] ?? '';

    const given = Object.keys(value ?? {}).filter((name) => value[name] !== undefined);
    const names = new Set([...given, ...(where.startsWith('request') ? [] : (schema.required ?? []))]);
    const fields = [...names].map((name) => {
      const field = schema.properties?.[name] ?? schema.additionalProperties;
      if (!field) throw new Error(`${where} has no field ${name}`);
      return [name, field === true ? value?.[name] : this.#filled(field, value?.[name], `${where}.${name}`)];
    });
    return Object.fromEntries(fields);
  }

  #validate(schema, value, where) {
    const key = JSON.stringify(schema);
    if (!this.#validators.has(key)) this.#validators.set(key, this.#ajv.compile(this.#asJsonSchema(schema)));
    const validate = this.#validators.get(key);
    if (!validate(value)) throw new Error(this.#ajv.errorsText(validate.errors, { dataVar: where }));
  }

  /** OpenAPI 3.0 says `nullable` where JSON Schema has a type. A shared schema is compiled once, on first use. */
  #asJsonSchema(node) {
    if (node.$ref) {
      const id = node.$ref.split('/').at(-1);
      if (!this.#added.has(id)) {
        this.#added.add(id);
        this.#ajv.addSchema(this.#asJsonSchema(this.#resolved(node)), id);
      }
      return { $ref: id };
    }
    const { nullable, properties, ...schema } = node;
    const convert = (child) => (typeof child === 'object' ? this.#asJsonSchema(child) : child);
    for (const key of ['items', 'additionalProperties']) schema[key] &&= convert(schema[key]);
    for (const key of ['oneOf', 'anyOf', 'allOf']) schema[key] &&= schema[key].map(convert);
    if (properties) schema.properties = mapValues(properties, convert);
    return nullable ? { if: { type: 'null' }, else: schema } : schema;
  }
}

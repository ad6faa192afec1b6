import { _, Ajv2020, type Options, type ValidateFunction } from 'ajv/dist/2020.js';
import { once } from 'es-toolkit';

export function createAjv(options: Options = {}) {
  const ajv = new Ajv2020({ allErrors: true, verbose: true, allowUnionTypes: true, validateSchema: false, ...options });
  // People write `High` and `approved`. This `enum` forgives letter case, and puts the listed spelling in its place.
  // It is given as code, so that validators can also be compiled ahead of time.
  return ajv.removeKeyword('enum').addKeyword({
    keyword: 'enum',
    code(context) {
      const { gen, data, schemaValue, it } = context;
      const isSame = _`(one) => typeof ${data} === 'string' && one.toLowerCase() === ${data}.toLowerCase()`;
      const choice = gen.const('choice', _`${schemaValue}.find(${isSame})`);
      gen.if(_`${choice} && ${choice} !== ${data} && ${it.parentData}`, () =>
        gen.assign(_`${it.parentData}[${it.parentDataProperty}]`, choice),
      );
      context.pass(choice);
    },
  });
}

const ajv = once(createAjv);

/** Compiled when it is first used. In the bundle of `sluice fitness`, the build has done that, and replaces this file. */
export const validatorFor = (schema: object): (() => ValidateFunction) => once(() => ajv().compile(schema));

import Ajv from 'ajv/dist/2020';
import fc from 'fast-check';
import { atOnce } from '../../../lib/slices/work';
import { reflectServices } from '../../../lib/sources/build-catalog';
import { readArguments } from '../../../lib/marshal/read-arguments';
import { luadoc } from '../../../lib/reference/luadoc';
import { object, ref, schemaService } from '../../support/schemas';

const key = fc.constantFrom('a', 'b', 'c');
const scalar = fc.constantFrom(0, 1, 2.5, 'x', '', true, null);

/** Every object says whether it allows other keys, so that plain JSON Schema decides what is valid. */
const { schema } = fc.letrec<{ schema: any }>((tie) => {
  const inner = tie('schema');
  const some = fc.array(inner, { minLength: 1, maxLength: 3 });
  const type = fc.constantFrom('string', 'integer', 'number', 'null', 'object', ['array', 'string']);
  return {
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        fc.record({ type }),
        fc.record({ const: scalar }),
        fc.constantFrom({ minimum: 1 }, true, false),
      ),
      fc.record({
        properties: fc.dictionary(key, inner, { noNullPrototype: true }),
        required: fc.uniqueArray(key, { maxLength: 1 }),
        additionalProperties: inner,
      }),
      fc.record(
        { items: fc.oneof(inner, fc.constant(ref('root'))), prefixItems: some },
        { requiredKeys: ['items'] },
      ),
      fc.record({ anyOf: some, allOf: some, oneOf: some }, { requiredKeys: [] }),
    ),
  };
});

const { value } = fc.letrec<{ value: any }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie('value'), { minLength: 1, maxLength: 2 }),
    fc.dictionary(key, tie('value'), { minKeys: 1, noNullPrototype: true }),
  ),
}));

it('accepts every valid value unchanged, and hands over only valid ones', () => {
  const ajv = new Ajv({ strict: false });
  const property = fc.property(schema, fc.array(value, { minLength: 20, maxLength: 20 }), (root, values) => {
    const inputSchema = object({ v: ref('root') }, { $defs: { root } });
    const fn = reflectServices([schemaService({ inputSchema })])[0]!.functions[0]!.value;
    expect(
      luadoc([fn], { services: [], prompts: new Map(), functions: new Map([[fn.name, fn]]) }),
    ).not.toContain('undefined');
    const isValid = ajv.compile(inputSchema);
    for (const v of values) {
      const checked: any = atOnce(readArguments(fn, [{ v }]));
      if (isValid({ v })) expect(checked).toEqual({ ok: true, value: [{ v }] });
      else expect(checked.ok ? isValid(checked.value[0]) : /args\.v/.test(checked.problems[0])).toBe(true);
    }
  });
  fc.assert(property, { seed: 6, numRuns: 60 });
});

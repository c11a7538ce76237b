import { type SchemaFunction, SchemaService } from 'yith';

export const object = (properties: object, more = {}) => ({ type: 'object', properties, ...more });
export const list = (items: object, more = {}) => ({ type: 'array', items, ...more });
export const ref = (name: string) => ({ $ref: `#/$defs/${name}` });
export const [STRING, INTEGER, NULL] = [{ type: 'string' }, { type: 'integer' }, { type: 'null' }];

/** Functions that are called `f` and give their argument back as JSON text, unless they say otherwise. */
export const schemaService = (...functions: Partial<SchemaFunction>[]) =>
  new SchemaService({
    functions: functions.map((fn) => ({
      name: 'f',
      description: 'Do it.',
      inputSchema: {},
      handler: (args) => JSON.stringify(args),
      ...fn,
    })),
  });

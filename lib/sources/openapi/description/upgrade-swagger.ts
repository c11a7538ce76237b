import { listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';
import { Unusable } from './unusable';

interface Converter {
  convertObj(swagger: object, options: object): Promise<SchemaObject>;
}

/** It mends small slips, and with `text` it does not write the description out as YAML first. */
const OPTIONS = { direct: true, patch: true, warnOnly: true, anchors: true, text: '-' };

const HELD = 'x-held-schema';

/** The converter drops these from a form's fields, and 3.0 has no style for some of them. */
const DELIMITERS: Readonly<Record<string, string>> = { csv: ',', ssv: ' ', tsv: '\t', pipes: '|' };
export const DELIMITER = 'x-list-delimiter';

/** Generators of 2.0 rarely say that a body is required, and their servers refuse a request without one. */
export const SENT_EMPTY = 'x-sent-empty';

function loadConverter(): Converter {
  const converter = require('swagger2openapi') as Converter;
  // It adds this method to all strings and needs it, but the author's `for...in` must not meet it.
  if (Object.hasOwn(String.prototype, 'toCamelCase'))
    Object.defineProperty(String.prototype, 'toCamelCase', { enumerable: false });
  return converter;
}

/**
 * One operation of Swagger 2.0 in the form of 3.0. Converting each alone keeps a faulty one from stopping the
 * rest. Its schemas are held back, so that their references still point into the files as they were read.
 */
export async function upgradeOperation(operation: SchemaObject, root: SchemaObject): Promise<SchemaObject> {
  const held: unknown[] = [];
  const hold = (schema: unknown): object => ({ [HELD]: held.push(schema) - 1 });
  const holding = ({ examples, ...part }: SchemaObject): SchemaObject => ({
    ...part,
    ...(part.schema !== undefined && { schema: hold(part.schema) }),
    ...(part.in === 'body' && { [SENT_EMPTY]: part.required !== false }),
    ...(part.items !== undefined && { items: hold(part.items) }),
    ...(part.type === 'array' && { [DELIMITER]: DELIMITERS[String(part.collectionFormat ?? 'csv')] }),
  });
  const parameters = listAt(operation, 'parameters') as SchemaObject[];
  const hasFile = parameters.some(({ type }) => type === 'file');
  const responses = Object.entries(tableAt(operation, 'responses') as Record<string, SchemaObject>);
  const post = {
    consumes: hasFile ? ['multipart/form-data'] : (operation.consumes ?? root.consumes),
    produces: operation.produces ?? root.produces,
    parameters: parameters.map(holding),
    responses: Object.fromEntries(responses.map(([status, response]) => [status, holding(response)])),
  };
  const swagger = { swagger: '2.0', info: { title: '', version: '' }, paths: { '/': { post } } };
  try {
    const upgraded = await loadConverter().convertObj(JSON.parse(JSON.stringify(swagger)) as object, {
      ...OPTIONS,
    });
    const restore = (_key: string, value: SchemaObject | null): unknown =>
      typeof value?.[HELD] === 'number' ? held[value[HELD]] : value;
    const converted = tableAt(tableAt(upgraded, 'paths'), '/').post;
    return { ...operation, parameters: [], ...(JSON.parse(JSON.stringify(converted), restore) as object) };
  } catch (error) {
    throw new Unusable(`it could not be converted from Swagger 2.0: ${(error as Error).message}`);
  }
}

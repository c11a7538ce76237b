import { type SchemaObject, tableAt } from '../../schema/document/keywords';
import type { Route } from '../request/route';
import { contentOf, isJsonType } from './media-types';
import type { Schemas } from './schemas';

export interface Results extends Pick<Route, 'accept' | 'promises' | 'promisesLinks'> {
  /** Absent when the description does not say. */
  readonly outputSchema?: SchemaObject;
}

/** What an operation's good responses hold. This serves the docs: no reply is checked against it. */
export function readResults(schemas: Schemas, operation: SchemaObject): Results {
  const responses = Object.values(tableAt(operation, 'responses')) as SchemaObject[];
  const members = new Map<unknown, SchemaObject>();
  const types = new Set<string>();
  const kinds = new Set<Route['promises']>();
  for (const response of responses) {
    const content = contentOf(response);
    const [[type, media] = []] = content;
    const schema = schemas.convert(media?.schema);
    const isText = schemas.keyword(schema, 'type') === 'string';
    if (type === undefined) {
      members.set('none', { type: 'null' });
    } else if ((isJsonType(type) || type === '*/*') && !isText) {
      members.set(schema.$ref ?? schema, schema);
      types.add(type);
      kinds.add(media?.schema === undefined ? undefined : 'json');
    } else {
      members.set('text', { type: 'string' });
      kinds.add(schemas.keyword(schema, 'format') === 'binary' && !isJsonType(type) ? 'file' : undefined);
      for (const [other] of content) types.add(other);
    }
  }
  const anyOf = [...members.values()];
  // Many descriptions leave out the content of a reply that has some.
  const isKnown = anyOf.length > (members.has('none') ? 1 : 0) || '204' in tableAt(operation, 'responses');
  const headers = responses.flatMap((response) => Object.keys(tableAt(response, 'headers')));
  return {
    outputSchema: !isKnown ? undefined : anyOf.length > 1 ? { anyOf } : anyOf[0],
    accept: [...types].join(', ') || '*/*',
    promises: kinds.size === 1 ? [...kinds][0] : undefined,
    promisesLinks: headers.some((name) => name.toLowerCase() === 'link'),
  };
}

import { isSchemaObject, listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';
import type { OpenApiOperation } from '../options';
import type { Description } from './description';
import { reasonIn } from './unusable';
import { upgradeOperation } from './upgrade-swagger';

const METHODS = new Set('get put post delete options head patch trace query'.split(' '));

/** An operation where the description has it. */
export interface Listed {
  readonly operation: OpenApiOperation;
  readonly own: SchemaObject;
  readonly pathItem: SchemaObject;
}

/** YAML gives a number or a boolean for some texts that were left unquoted. */
export function textOf(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value).trim();
}

/** A summary or a description. The commonest tags of HTML would only cost a reader tokens. */
export function proseOf(value: unknown): string {
  const text = textOf(value).replaceAll('\r\n', '\n');
  if (!/<\/(p|a|code)>|<br/.test(text)) return text;
  return text
    .replace(/<\/?code>/g, '`')
    .replace(/<\/p>\s*/g, '\n\n')
    .replace(/<br ?\/?>/g, '\n')
    .replace(/<\/?(p|a|em|strong|b|i|span)( [^<>]*)?>/g, '')
    .trim();
}

/** `leaveOut` hears of each path that cannot be read. */
export function listOperations(
  description: Description,
  leaveOut: (path: string, reason: string) => void,
): Listed[] {
  const ids = new Set<string>();
  return Object.entries(tableAt(description.root, 'paths')).flatMap(([path, given]) => {
    let pathItem: SchemaObject = {};
    try {
      if (!path.startsWith('x-')) pathItem = description.resolve(given);
    } catch (error) {
      leaveOut(path, reasonIn(error));
    }
    return Object.entries(pathItem).flatMap(([key, own]) => {
      if (!METHODS.has(key.toLowerCase()) || !isSchemaObject(own)) return [];
      const method = key.toUpperCase();
      const stated = textOf(own.operationId);
      const id = stated === '' || ids.has(stated) ? `${method} ${path}` : stated;
      ids.add(id);
      const tags = listAt(own, 'tags').map(textOf).filter(Boolean);
      return { operation: { id, method, path, tags, deprecated: own.deprecated === true }, own, pathItem };
    });
  });
}

/** The operation in the form of 3.0, with its path's parameters, only its good responses, and no `$ref` but in schemas. */
export async function expandOperation(
  description: Description,
  { own, pathItem }: Listed,
  onUnknownResult: (reason: string) => void,
): Promise<SchemaObject> {
  const parameters = new Map<string, SchemaObject>();
  for (const given of [...listAt(pathItem, 'parameters'), ...listAt(own, 'parameters')]) {
    const parameter = description.resolve(given);
    const name = textOf(parameter.name);
    const identity = parameter.in === 'body' ? '' : parameter.in === 'header' ? name.toLowerCase() : name;
    parameters.set(`${String(parameter.in)} ${identity}`, { ...parameter, name });
  }
  const all = Object.entries(tableAt(own, 'responses'));
  const good = all.filter(([status]) => status.startsWith('2'));
  const responses: Record<string, SchemaObject> = {};
  for (const [status, response] of good.length > 0 ? good : all.filter(([status]) => status === 'default')) {
    try {
      responses[status] = description.resolve(response);
    } catch (error) {
      onUnknownResult(reasonIn(error));
    }
  }
  const operation = { ...own, parameters: [...parameters.values()], responses };
  if (description.isSwagger) return upgradeOperation(operation, description.root);
  return { ...operation, requestBody: description.resolve(own.requestBody) };
}

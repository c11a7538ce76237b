import type { GuestFunction } from '../catalog/model';

function guestFunction(signature: string, description: string, annotations: string[]): GuestFunction {
  const name = signature.slice(0, signature.indexOf('('));
  const luadoc = annotations.map((annotation) => `---@${annotation}`).join('\n');
  return { kind: 'guest', name, signature, description, luadoc, examples: [], keywords: [] };
}

/** What every state has beyond standard Lua and the API. */
export const ENVIRONMENT_FUNCTIONS: readonly GuestFunction[] = [
  guestFunction('json.encode(value: any) -> string', 'Write a value as compact JSON. json.null is null.', [
    'param value any',
    'return string',
  ]),
  guestFunction(
    'json.decode(text: string) -> any',
    'Read JSON text. null becomes nil in a field and json.null in a list.',
    ['param text string', 'return any'],
  ),
  guestFunction(
    'parallel(functions: function[]) -> any[]',
    'Run functions so that their API calls overlap, and return the list of their results in order.',
    ['param functions (fun(): any)[]', 'return any[]'],
  ),
  guestFunction(
    'parallel_map(list: any[], fn: function, options?: { limit: integer }) -> any[]',
    'Call fn(item, index) for every item so that API calls overlap, and return the results in order.',
    [
      'generic T, R',
      'param list T[]',
      'param fn fun(item: T, index: integer): R',
      'param options? { limit: integer } # The most items in progress at once.',
      'return R[]',
    ],
  ),
  guestFunction(
    'all_pages(fn: function, args?: table) -> any[]',
    "Call a REST API's function for each of its pages, and return all the items as one list, or else fail.",
    ['param fn function # The API function itself.', 'param args? table', 'return any[]'],
  ),
];

import type { Catalog, GuestFunction } from '../catalog/model';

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
  guestFunction(
    'sleep(seconds: number)',
    "Wait, as between two polls of a job, while other parallel tasks run. It counts towards the script's time limit.",
    ['param seconds number # It can have a fraction.'],
  ),
  guestFunction(
    'keep(value: any) -> string',
    'Store a copy of a value for an hour, and return its handle, which the reply also shows. It can hold anything but functions, coroutines and metatables.',
    ['param value any', 'return string'],
  ),
  guestFunction(
    'kept(handle: string) -> any',
    'Return a copy of the value that this or an earlier script gave to keep, or that a reply had to cut.',
    ['param handle string', 'return any'],
  ),
  guestFunction(
    'attach(name: string, content: string, mime_type?: string)',
    'Give the user a file, such as a CSV export. Its content takes no room in the reply.',
    [
      'param name string # With no folder, such as "report.csv".',
      'param content string # Text or bytes.',
      'param mime_type? string # The default follows from the name.',
    ],
  ),
];

/** Whether scripts have this built-in: a function or namespace of the author's hides one. */
export function offers({ services, functions }: Catalog, name: string): boolean {
  return !functions.has(name) && !services.some(({ namespace }) => namespace === name);
}

/** A sentence on each way for something to outlive its script. */
export function storeAdvice(catalog: Catalog): string[] {
  const keeping =
    'To use data again without fetching it, keep(value) returns a handle for kept(handle) in a later script.';
  return [
    ...(offers(catalog, 'keep') && offers(catalog, 'kept') ? [keeping] : []),
    ...(offers(catalog, 'attach') ? ['attach(name, content) gives the user a file.'] : []),
  ];
}

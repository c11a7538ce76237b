import { type Catalog, type CatalogFunction, type CatalogService, namespacesOf } from '../catalog/model';
import { namedShapes, shapeLine, signature, signatureLine, summary } from './signature';

/** What the server says of itself. */
export interface Introduction {
  readonly name: string;
  readonly description?: string;
  readonly help?: string;
  /** The service behind the `api_*` functions, which an overview of the author's API leaves out. */
  readonly builtins: CatalogService['service'];
  readonly limits: { readonly timeoutMs: number; readonly maxCalls: number; readonly outputChars: number };
  readonly timeZone: string;
}

/** Some clients cut a server's instructions at 2 KB. */
const INSTRUCTION_BYTES = 2000;
const HELP_API_BYTES = 6000;

export function authorsFunctions(about: Introduction, catalog: Catalog): CatalogFunction[] {
  return [...catalog.functions.values()].filter((fn) => fn.kind === 'guest' || fn.service !== about.builtins);
}

/** What a client shows the model before its first call. */
export function instructions(about: Introduction, catalog: Catalog): string {
  const opening = [
    about.description ? summary(about.description) : '',
    'Write one Lua script that calls this API, and run it with evaluate.',
  ]
    .join(' ')
    .trim();
  const room = INSTRUCTION_BYTES - Buffer.byteLength(opening) - 1;
  return `${opening}\n${overview(authorsFunctions(about, catalog), catalog, room)}`;
}

export function helpText(about: Introduction, catalog: Catalog): string {
  const { timeoutMs, maxCalls, outputChars } = about.limits;
  return [
    about.description ? `${about.name}: ${about.description}` : about.name,
    `Write one Lua 5.3 script that calls this API, and run it with evaluate. Filter, join and aggregate in the script: you read only what it prints or returns. Every script starts from a fresh state.`,
    overview(authorsFunctions(about, catalog), catalog, HELP_API_BYTES),
    `Finding functions: search ranks them by your words and gives the full docs of the best; docs gives those of any; list pages through all. In Lua these are api_search, api_docs, api_list and api_help.`,
    `Calling: f({ a: integer }) in a signature is called as f({ a = 1 }), and f(a: integer, b: string) as f(1, "x"). A "?" marks what you can leave out. A failed call raises an error, which pcall can catch. parallel_map(list, function(item) return f(item) end) and parallel({ fn1, fn2 }) overlap slow calls and return the results in order. If a script fails, the reply lists the writes that it had made: do not repeat them. A destructive call needs a person's approval.`,
    `Values: lists start at 1. null arrives as nil in a field and as json.null in a list; send json.null for an explicit null. A table that you send or return is a list or has string keys. Integers are exact up to 2^53 - 1, and beyond that are an error. Dates are ISO 8601 strings.`,
    `Libraries: string, table, math, utf8, coroutine, json.encode, json.decode, os.time, os.date, os.clock and os.difftime (local time is ${about.timeZone}). There are no files, network or other modules. print shows a table's contents.`,
    `Limits: ${timeoutMs / 1000} s and ${maxCalls} API calls for a script, and ${outputChars} characters for a reply.`,
    about.help?.trim() ?? '',
  ]
    .filter((paragraph) => paragraph !== '')
    .join('\n\n');
}

/** The fullest account of the API that fits in `bytes`. */
function overview(functions: readonly CatalogFunction[], catalog: Catalog, bytes: number): string {
  if (functions.length === 0) return 'No API functions are available.';
  const types = (): string[] => namedShapes(functions).map(shapeLine);
  const heading = 'All functions (docs has the details):';
  const signatureAccounts = [
    () => [heading, ...functions.map(signatureLine), ...types()],
    () => [heading, ...functions.map(signature), ...types()],
    () => [heading, ...functions.map(signature)],
  ];
  const count = `There are ${functions.length} functions: find them with search.`;
  const accounts = [
    // No signature is shorter than four bytes, so a large API need not be written out to be measured.
    ...(functions.length * 4 > bytes ? [] : signatureAccounts),
    () => [count, ...namespaceLines(functions, catalog)],
    () => [count, `Namespaces: ${namespacesOf(functions).join(', ')}`],
  ];
  for (const account of accounts) {
    const text = account().join('\n');
    if (Buffer.byteLength(text) <= bytes) return text;
  }
  return count;
}

function namespaceLines(functions: readonly CatalogFunction[], catalog: Catalog): string[] {
  const counts = new Map<string, number>();
  for (const { namespace } of functions) {
    if (namespace !== undefined) counts.set(namespace, (counts.get(namespace) ?? 0) + 1);
  }
  const descriptions = new Map(catalog.services.map((service) => [service.namespace, service.description]));
  return [...counts].map(([namespace, count]) =>
    `${namespace} (${count}) ${summary(descriptions.get(namespace) ?? '')}`.trimEnd(),
  );
}

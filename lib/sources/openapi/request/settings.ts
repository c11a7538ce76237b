// What the author sets in requests: `headers`, `query` and `fixed`.
import type { Auth } from '../../../service/call-context';
import { FIXED_FOR_CALLER, HEADERS } from '../../remote/options';
import { valueFor } from '../../remote/per-caller';
import {
  basicCredentials,
  credentialsOfCookies,
  isCredential,
  isSecretName,
  Secrets,
  secretsOfHeader,
  secretsOfUrl,
} from '../../remote/secrets';
import { isSchemaObject, tableAt } from '../../schema/document/keywords';
import type { Preset } from '../description/arguments';
import type { Description } from '../description/description';
import { textOf } from '../description/operations';
import { type OpenApiServiceOptions, QUERY } from '../options';

/** Hiding a shorter value in results would change data that only happens to hold it. */
const SHORTEST_IN_RESULTS = 8;

/** Stricter than for headers, as an argument such as `projectKey` is data. */
const FIXED_SECRET = /token|secret|passw|credential|^(api|access)?[-_]?key$/i;

const PUBLIC_NAME = /^(accept.*|content-type|user-agent|.*version)$/i;

/** The author's values for one call. */
export interface Settings {
  /** With their names in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly query: ReadonlyMap<string, string>;
  readonly fixed: ReadonlyMap<string, unknown>;
  /** All that could be a credential, which an error must not show. */
  readonly secrets: Secrets;
  /** What evidently is one, which a result must not show either. A tenant's name in a header is also data. */
  readonly credentials: Secrets;
}

export function lowerCased(headers: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value.trim()]),
  );
}

/** The names that the description gives to API keys, in lower case. */
export function credentialNames({ root }: Description): Set<string> {
  const schemes = {
    ...tableAt(root, 'securityDefinitions'),
    ...tableAt(tableAt(root, 'components'), 'securitySchemes'),
  };
  const keys = Object.values(schemes).filter(isSchemaObject);
  return new Set(keys.filter(({ type }) => type === 'apiKey').map(({ name }) => textOf(name).toLowerCase()));
}

export function cookieNames(header = ''): string[] {
  return header.split(';').map((cookie) => (cookie.split('=')[0] ?? '').trim());
}

export function presetOf(
  { headers = {}, query = {} }: OpenApiServiceOptions,
  fixed: readonly string[],
  credentials: ReadonlySet<string>,
): Preset {
  const known = typeof headers === 'function' ? undefined : lowerCased(headers);
  return {
    fixed: new Set(fixed),
    sets(location, name) {
      const lower = name.toLowerCase();
      if (location === 'path') return 'no';
      if (location === 'query' && typeof query !== 'function')
        return Object.hasOwn(query, name) ? 'yes' : 'no';
      if (location !== 'query' && known !== undefined) {
        const isSet =
          location === 'header' ? Object.hasOwn(known, lower) : cookieNames(known.cookie).includes(name);
        return isSet ? 'yes' : 'no';
      }
      if (credentials.has(lower)) return 'yes';
      return location !== 'query' || isSecretName(name) ? 'maybe' : 'no';
    },
  };
}

/** `server` may hold a login and a query of its own. */
export async function settingsFor(
  auth: Auth | undefined,
  options: OpenApiServiceOptions,
  server: URL,
  keyNames: ReadonlySet<string>,
): Promise<Settings> {
  const [named = {}, added = {}, fixed = {}] = await Promise.all([
    valueFor(auth, 'headers', options.headers, HEADERS),
    valueFor(auth, 'query', options.query, QUERY),
    valueFor(auth, 'fixed', options.fixed, FIXED_FOR_CALLER),
  ]);
  const login = basicCredentials(server);
  const headers: Settings['headers'] = {
    ...(login && { authorization: `Basic ${login}` }),
    ...lowerCased(named),
  };
  const query = new Map([...server.searchParams, ...Object.entries(added)]);
  const found = [
    ...Object.entries(headers).map(([name, value]) => ({ name, values: secretsOfHeader(value) })),
    { name: 'baseUrl', values: secretsOfUrl(server) },
    ...Array.from(query, ([name, value]) => ({ name, values: [value] })),
    ...Object.entries(fixed).flatMap(([name, value]) =>
      (FIXED_SECRET.test(name) || keyNames.has(name.toLowerCase())) && typeof value === 'string'
        ? { name, values: [value] }
        : [],
    ),
  ];
  const keys = found.flatMap(({ name, values }) =>
    name === 'cookie'
      ? credentialsOfCookies(headers.cookie ?? '', keyNames)
      : values.filter((value) => isCredential(name, value, keyNames)),
  );
  return {
    headers,
    query,
    fixed: new Map(Object.entries(fixed)),
    secrets: new Secrets(found.flatMap(({ name, values }) => (PUBLIC_NAME.test(name) ? [] : values))),
    credentials: new Secrets(keys.filter(({ length }) => length >= SHORTEST_IN_RESULTS)),
  };
}

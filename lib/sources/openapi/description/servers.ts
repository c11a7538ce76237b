import { isSchemaObject, listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';
import type { Description } from './description';
import { type Listed, textOf } from './operations';
import { Unusable } from './unusable';

const folderOf = (url: URL): string => url.pathname.replace(/\/+$/, '');

/** Where an operation's requests go. With a `baseUrl`, that is never another origin. */
export function serverOf(description: Description, { own, pathItem }: Listed, baseUrl: URL | undefined): URL {
  const { root, url } = description;
  const home = baseUrl ?? (url?.protocol === 'file:' ? undefined : url);
  const main = description.isSwagger ? swaggerServer(root, own, home) : firstServer(root);
  const special = firstServer(own) ?? firstServer(pathItem);
  if (baseUrl === undefined) {
    const server = absolute(special ?? main ?? '/', absolute(main ?? '/', home));
    if (server !== undefined) return server;
    const stated = special ?? main;
    const fault =
      stated === undefined ? 'names no server' : `has the server "${stated}", which is no whole URL`;
    throw new Unusable(`the description ${fault}. Give baseUrl`);
  }
  // An operation under another path of the same server is under that path of baseUrl too.
  const usual = absolute(main ?? '/', baseUrl);
  const other = special === undefined ? undefined : absolute(special, usual);
  if (usual === undefined || other?.origin !== usual.origin || !folderOf(baseUrl).endsWith(folderOf(usual)))
    return baseUrl;
  const moved = new URL(baseUrl);
  moved.pathname =
    folderOf(baseUrl).slice(0, folderOf(baseUrl).length - folderOf(usual).length) + other.pathname;
  return moved;
}

/** The path of the description's server, if `baseUrl` has none. */
export function missingBasePath(
  { root, isSwagger }: Description,
  baseUrl: URL | undefined,
): string | undefined {
  if (baseUrl === undefined || folderOf(baseUrl) !== '') return undefined;
  const usual = absolute((isSwagger ? swaggerServer(root, {}, baseUrl) : firstServer(root)) ?? '/', baseUrl);
  return (usual && folderOf(usual)) || undefined;
}

function absolute(address: string, base: URL | undefined): URL | undefined {
  const url =
    URL.canParse(address, base?.href) && !address.includes('{') ? new URL(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function firstServer(holder: SchemaObject): string | undefined {
  const server = listAt(holder, 'servers').find(isSchemaObject);
  if (server === undefined) return undefined;
  return textOf(server.url).replace(/\{([^}]*)\}/g, (whole, name: string) => {
    const variable = tableAt(tableAt(server, 'variables'), name);
    const value = variable.default ?? listAt(variable, 'enum')[0];
    return value === undefined ? whole : textOf(value);
  });
}

function swaggerServer(root: SchemaObject, own: SchemaObject, home: URL | undefined): string | undefined {
  const basePath = textOf(root.basePath).replace(/^\/*/, '/');
  const host = textOf(root.host);
  if (host === '') return root.basePath === undefined ? undefined : basePath;
  const schemes = listAt(own.schemes === undefined ? root : own, 'schemes');
  const isPlain =
    home?.host === host ? home.protocol === 'http:' : schemes.includes('http') && !schemes.includes('https');
  return `${isPlain ? 'http' : 'https'}://${host}${basePath}`;
}

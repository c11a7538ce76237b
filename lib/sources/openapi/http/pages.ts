// Whether a reply is one page of several, and how to ask for the next.
import { inspect } from 'node:util';
import type { MorePages, NextPage, PageReport } from '../../../service/remote-call';
import { entriesOf, ownValue, type Table, WideTable } from '../../../slices/containers';
import type { OpenApiPage, OpenApiServiceOptions } from '../options';
import type { Route } from '../request/route';
import type { Settings } from '../request/settings';
import { isTable } from '../request/values';
import { type Request, webAddress } from './exchange';
import type { Reply } from './send';

const ARGUMENT_CHARS = 200;
const BRIEFLY = { maxArrayLength: 10, maxStringLength: 50, breakLength: Infinity };

/** Field and parameter names, in lower case and with letters only. */
const PAGE_ARGUMENT =
  /^(page(number|num|no|index|token|cursor|start)?|offset|skip|start(at|index)?|(next|start)?cursor|after|startingafter|marker|continue|(next|skip|continuation)token)$/;
const MORE_FIELD =
  /^(has(more|next|nextpage)|more|(is)?truncated|(odata)?next(link|url|uri|page|cursor|token|offset|marker|page(token|url|uri))?|continue|continuationtoken)$/;
const TOTAL_FIELD = /^(total(count|items|results|size|elements|records|entries)?|odatacount)$/;
const PAGING_FIELD = /^(meta(data)?|responsemetadata|links|paging|pagination|pageinfo)$/;
const ITEMS_FIELD = /^(items|data|results?|values?|records|entries|content)$/;

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');

interface Fetched {
  readonly route: Route;
  readonly args: Table;
  readonly request: Request;
  readonly reply: Reply;
  readonly settings: Settings;
  readonly paging: OpenApiServiceOptions['paging'];
  /** Set when `all_pages` came here from an earlier page. */
  readonly page: NextPage | undefined;
}

export function readPage(fetched: Fetched): PageReport {
  const { route, args, reply, paging, page } = fetched;
  const isFollowing = page !== undefined;
  const { value } = reply;
  const headers = reply.headers as OpenApiPage['headers'];
  const stated = paging?.({ operation: route.operation, args, body: value, headers });
  const items = stated?.items === undefined ? findItems(value) : pathIn(value, stated.items);
  const list =
    typeof items === 'string' ? [] : items.reduce((holder, key) => ownValue(holder as object, key), value);
  const count = Array.isArray(list) ? list.length : 0;
  const names = [...route.parameters.map(({ argument }) => argument), ...(route.body?.fields ?? [])];
  const pageNames = names.filter((name) => PAGE_ARGUMENT.test(plain(name)));
  const isFirst = !isFollowing && pageNames.every((name) => isStart(name, args[name]));
  const facts = factsOf(value, headers);
  const counted = facts.find(
    ([name, fact]) => isFirst && TOTAL_FIELD.test(plain(name)) && Number.isInteger(fact),
  );
  const total = counted?.[1] as number | undefined;
  const report = { items, count, total, args: textsOf(args) };

  const next = stated ? stated.next : linkTo('next', headers.link);
  if (next)
    return {
      ...report,
      more: typeof next === 'string' ? atAddress(next, fetched) : withArguments(next, page),
    };
  if (stated || typeof items === 'string') return report;

  // With nothing to follow, the reply may still show that it is a part.
  const flags = facts.filter(([name]) => MORE_FIELD.test(plain(name)));
  const isLinked =
    isFollowing || ['first', 'prev', 'last'].some((relation) => linkTo(relation, headers.link));
  const isShort = !isLinked && pageNames.length > 0 && (total ?? 0) > count;
  const [sign] = flags.find(([, fact]) => fact) ?? (isShort ? counted : undefined) ?? [];
  if (sign === undefined) {
    const isSettled =
      isLinked || route.promisesLinks || count === 0 || flags.length > 0 || total !== undefined;
    return { ...report, isUnsure: !isSettled && pageNames.length > 0 };
  }
  const how = pageNames.length > 0 ? `, with ${pageNames.join(' or ')}` : '';
  const reason = `its ${sign} shows that there are more pages, but it has no link to them. Ask for them in a loop${how}`;
  return { ...report, more: { next: reason, changes: new Map(pageNames.map((name) => [name, undefined])) } };
}

/** Pages count from 1, and offsets from 0. */
function isStart(name: string, value: unknown): boolean {
  return !value || (plain(name).startsWith('page') && String(value) === '1');
}

function withArguments(changed: Table, page: NextPage | undefined): MorePages {
  const id = inspect(changed, { depth: null, maxStringLength: null });
  return { next: { id, args: { ...page?.args, ...changed } }, changes: textsOf(changed) };
}

function textsOf(args: Table): Map<string, string> {
  const texts = new Map<string, string>();
  for (const [name, value] of entriesOf(args)) {
    const text = typeof value === 'object' ? inspect(value, BRIEFLY) : String(value);
    texts.set(name, text.slice(0, ARGUMENT_CHARS));
    if (texts.size > ARGUMENT_CHARS) break;
  }
  return texts;
}

function atAddress(address: string, { route, page, request, reply, settings }: Fetched): MorePages {
  const url = webAddress(address, reply.url);
  const changes = new Map<string, string>();
  for (const { name, argument, location } of route.parameters) {
    const value = location === 'query' ? url?.searchParams.get(name) : undefined;
    if (typeof value === 'string' && value !== request.url.searchParams.get(name))
      changes.set(argument, value.slice(0, ARGUMENT_CHARS));
  }
  // A server that a redirect led to has no say in what is asked of the API.
  const foreign = [url, reply.url].find((one) => one?.origin !== route.server.origin);
  if (url !== undefined && foreign === undefined)
    return { next: { id: url.href, args: page?.args, url }, changes };
  const where = settings.secrets.hide(foreign?.origin ?? 'no web address');
  return {
    next: `its next page is at ${where}, which is not the API's origin. Ask for the pages in a loop`,
    changes,
  };
}

/** The address in a `Link` header that has this relation. */
function linkTo(relation: string, header = ''): string | undefined {
  for (const [, address, parameters = ''] of header.matchAll(/<([^<>]*)>((?:"[^"]*"|[^"<,])*)/g)) {
    const pairs = Array.from(parameters.matchAll(/;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;\s]*))/g));
    const [, , quoted, bare] = pairs.find(([, name]) => name?.toLowerCase() === 'rel') ?? [];
    if ((quoted ?? bare ?? '').toLowerCase().split(/\s+/).includes(relation)) return address;
  }
  return undefined;
}

const fieldsOf = (value: unknown): [string, unknown][] =>
  isTable(value) && !(value instanceof WideTable) ? Object.entries(value) : [];

/** The values around a page's items: beside them, in a table about paging, or in a header. */
function factsOf(value: unknown, headers: OpenApiPage['headers']): (readonly [string, unknown])[] {
  const own = fieldsOf(value);
  const inner = own.flatMap(([name, field]) => (PAGING_FIELD.test(plain(name)) ? fieldsOf(field) : []));
  const total = headers['x-total-count'] ?? headers['x-total'];
  const counted = total === undefined ? [] : [['total count', Number(total)] as const];
  const next = headers['x-next-page'];
  return [...own, ...inner, ...counted, ...(next === undefined ? [] : [['next page', next] as const])];
}

/** A body that is a list, its only list, or its one list with a usual name. */
function findItems(value: unknown): PageReport['items'] {
  if (Array.isArray(value) || value === undefined || value === null) return [];
  const fields = fieldsOf(value);
  const lists = fields.filter(([name, field]) => Array.isArray(field) && !PAGING_FIELD.test(plain(name)));
  const usual = lists.filter(([name]) => ITEMS_FIELD.test(plain(name)));
  const names = (usual.length === 1 ? usual : lists).map(([name]) => name);
  // A record with a list among its fields is no page.
  const isRecord = usual.length !== 1 && fields.some(([name]) => name === 'id');
  if (names.length === 1 && !isRecord) return names;
  return names.length > 1 && !isRecord
    ? `its reply has the lists ${names.slice(0, 5).join(' and ')}. Ask for the pages in a loop`
    : 'its reply is not a list. Call it directly';
}

/** A name with dots can be one key, as `@odata.value` is. */
function pathIn(value: unknown, name: string): PageReport['items'] {
  const keys = isTable(value) && ownValue(value, name) !== undefined ? [name] : name.split('.');
  const list = keys.reduce((holder, key) => (isTable(holder) ? ownValue(holder, key) : undefined), value);
  return Array.isArray(list) || list === null ? keys : `its reply has no list in ${name}. Call it directly`;
}

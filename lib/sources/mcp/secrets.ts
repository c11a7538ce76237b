import { unescape } from 'node:querystring';
import { hasUrl, type McpServiceOptions } from './options';

const HIDDEN = '***';

/** Hiding shorter values, such as `1` or `true`, would only garble a message. */
const SHORTEST_SECRET = 5;

/** Some services put a key in the path. */
const SHORTEST_PATH_SECRET = 16;

const SECRET_NAME = /^[\w-]*(token|key|secret|passw|auth|credential|header)[\w-]*(?:[=:](.+))?$/is;

/** Words what is said of a server, which may repeat its own credentials, without them. */
export class Secrets {
  /** The server's command line or URL. */
  readonly label: string;
  private readonly values: readonly string[];

  constructor(options: McpServiceOptions) {
    const found = hasUrl(options)
      ? [...secretsOfUrl(String(options.url)), ...Object.values(options.headers ?? {}).flatMap(withLastWord)]
      : [...Object.values(options.env ?? {}), ...secretsOfArguments(options.args ?? [])];
    this.values = found
      .map((value) => value?.trim() ?? '')
      .filter((value) => value.length >= SHORTEST_SECRET)
      .sort((a, b) => b.length - a.length);
    const words = hasUrl(options) ? [String(options.url)] : [options.command, ...(options.args ?? [])];
    this.label = this.hide(words.map(withoutCredentials).join(' '));
  }

  hide(text: string): string {
    return this.values.reduce((shown, secret) => shown.replaceAll(secret, HIDDEN), text);
  }
}

const withLastWord = (value: string): (string | undefined)[] => [value, value.trim().split(' ').at(-1)];

const isUrl = (word: string): boolean => word.includes('://') && URL.canParse(word);

function withoutCredentials(word: string): string {
  if (!isUrl(word)) return word;
  const { protocol, host, pathname } = new URL(word);
  return `${protocol}//${host}${pathname}`;
}

function secretsOfUrl(address: string): string[] {
  const url = new URL(address);
  const inPath = url.pathname.split('/').filter((segment) => segment.length >= SHORTEST_PATH_SECRET);
  const inQuery = url.search.split('&').map((pair) => pair.slice(pair.indexOf('=') + 1));
  const written = [url.password || url.username, ...inQuery, ...inPath];
  return [...written, ...written.map((text) => unescape(text)), basicCredentials(url) ?? ''];
}

function secretsOfArguments(args: readonly string[]): (string | undefined)[] {
  return args.flatMap((word, index) => {
    const [address] = /\w+:\/\/.*/.exec(word) ?? [];
    if (address !== undefined && isUrl(address)) return secretsOfUrl(address);
    const match = SECRET_NAME.exec(word);
    const value = match?.[2] ?? (match && word.startsWith('-') ? args[index + 1] : undefined);
    return value === undefined ? [] : withLastWord(value);
  });
}

/** A URL's user and password as HTTP's Basic scheme writes them. */
export function basicCredentials({ username, password }: URL): string | undefined {
  return username || password
    ? Buffer.from(unescape(`${username}:${password}`)).toString('base64')
    : undefined;
}

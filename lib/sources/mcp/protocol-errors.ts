import { ErrorCode, type McpError } from '@modelcontextprotocol/sdk/types.js';
import { isSchemaObject, listAt } from '../schema/document/keywords';

/** The errors by which a server turns a call down without running it. */
const REFUSALS: readonly number[] = [
  ErrorCode.ParseError,
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  ErrorCode.InvalidParams,
  ErrorCode.UrlElicitationRequired,
];

/** The SDKs use the same codes when they refuse what a tool has returned, or an answer that it was given. */
const AFTER_RUNNING =
  /\boutput ?(schema|validation)|\bstructured ?content|\binvalid [\w/ ]{0,30}\b(result|output|response)\b|\belicitation response/i;
const BEFORE_RUNNING = /^(input validation error|invalid (tools\/call request|arguments|params))/i;
const NO_METHOD = /method not found/i;
const MOST_ADDRESSES = 5;

export function isRefusal({ code }: { code: number }): boolean {
  return REFUSALS.includes(code);
}

/** Whether a refusal with these words came before the tool ran. */
export function cameFirst({ code }: McpError, words: string): boolean {
  return (
    code === ErrorCode.UrlElicitationRequired || BEFORE_RUNNING.test(words) || !AFTER_RUNNING.test(words)
  );
}

/** A server that lists tools has the method to call them, so this is our own answer to a tool, passed on. */
export function isPassedOn({ code, message, data }: McpError, tool: string): boolean {
  if (code !== ErrorCode.MethodNotFound || !NO_METHOD.test(message)) return false;
  const words = message.replace(/^(MCP error -?\d+: )+/, '').replace(NO_METHOD, '');
  const details = isSchemaObject(data) ? [data.name, data.tool, data.method] : [data];
  const name = tool.replace(/\W/g, '\\$&');
  const naming = new RegExp(`(?<![\\w/-])(${name}|tools/call)(?![\\w/-])`);
  return ![words, ...details].some((text) => typeof text === 'string' && naming.test(text));
}

/** The pages that a person must visit before the server will take the call, each on a line of its own. */
export function pagesToVisit({ code, data }: McpError): string {
  if (code !== ErrorCode.UrlElicitationRequired || !isSchemaObject(data)) return '';
  const pages = listAt(data, 'elicitations').slice(0, MOST_ADDRESSES).filter(isSchemaObject);
  return pages
    .filter(({ url }) => typeof url === 'string')
    .map(
      ({ url, message }) =>
        `\nAsk the user to visit ${url}${typeof message === 'string' ? ` (${message})` : ''}`,
    )
    .join('');
}

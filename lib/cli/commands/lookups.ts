import { PER_PAGE } from '../../reference/listing';
import { endLine } from '../../text/cut-text';
import { callTool } from '../../tools/call-tool';
import { HITS, type ToolName } from '../../tools/tool-definitions';
import { CALLER, type Command, type Invocation, numberFlag, STORE, UsageError } from '../command';

async function show({ runtime, auth, write }: Invocation, tool: ToolName, args: object): Promise<number> {
  const { content, isError } = await callTool(runtime, tool, args, { auth });
  write(endLine(content[0].text));
  return isError ? 1 : 0;
}

function phrase({ words }: Invocation, complaint: string): string {
  if (words.length === 0) throw new UsageError(complaint);
  return words.join(' ');
}

export const apiHelp: Command = {
  summary: 'Show the overview that the help tool gives.',
  mostWords: 0,
  flags: CALLER,
  run: (invocation) => show(invocation, 'help', {}),
};

export const apiSearch: Command = {
  operands: 'WORDS',
  summary: 'Find functions by what they do.',
  mostWords: Infinity,
  flags: { ...CALLER, ...STORE, count: { type: 'string', value: 'N', help: 'How many matches to show.' } },
  run: (invocation) =>
    show(invocation, 'search', {
      query: phrase(invocation, 'api-search needs words to look for.'),
      count: numberFlag(invocation.flags, 'count', 1, HITS.max),
    }),
};

export const apiList: Command = {
  operands: '[NAMESPACE]',
  summary: 'List the functions.',
  mostWords: 1,
  flags: {
    ...CALLER,
    ...STORE,
    page: { type: 'string', value: 'N', help: 'The page to show.' },
    'per-page': { type: 'string', value: 'N', help: 'Functions on a page.' },
  },
  run: (invocation) =>
    show(invocation, 'list', {
      page: numberFlag(invocation.flags, 'page', 1, 1_000_000),
      per_page: numberFlag(invocation.flags, 'per-page', 1, PER_PAGE.max),
      namespace: invocation.words[0],
    }),
};

export const apiDocs: Command = {
  operands: 'NAME...',
  summary: 'Show the luadoc of functions.',
  mostWords: Infinity,
  flags: { ...CALLER, ...STORE },
  run: (invocation) =>
    show(invocation, 'docs', { name: phrase(invocation, "api-docs needs a function's name.") }),
};

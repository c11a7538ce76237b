import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ElicitResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { ANSWER_MS, type Asker } from '../evaluation/approvals';
import type { RequestExtra } from './progress';

/** Asks the person at the client, if the client can show a form. */
export function elicitationAsker(server: Server, extra: RequestExtra): Asker {
  const elicitation = server.getClientCapabilities()?.elicitation;
  // An empty capability means forms, from the revision that had nothing else.
  if (elicitation === undefined || (elicitation.url !== undefined && elicitation.form === undefined)) {
    return { unavailable: 'this MCP client does not support elicitation' };
  }
  return async ({ name, summary, args, signal, isPlan }) => {
    const all = {
      type: 'boolean' as const,
      title: `Allow all calls of ${name} in this script`,
      default: false,
    };
    const params = {
      message: [...(isPlan ? [summary] : [`Allow this destructive call of ${name}?`, summary]), '', ...args]
        .join('\n')
        .trimEnd(),
      requestedSchema: {
        type: 'object' as const,
        properties: { ...(!isPlan && { all }) },
      },
    };
    // The SDK never stops listening to a signal, and would cancel an answered request when it fires.
    const open = new AbortController();
    const withdraw = (): void => open.abort(signal.reason);
    signal.addEventListener('abort', withdraw);
    try {
      const { action, content } = await extra.sendRequest(
        { method: 'elicitation/create', params },
        ElicitResultSchema,
        {
          signal: open.signal,
          timeout: ANSWER_MS,
        },
      );
      if (action === 'accept') return content?.all === true ? 'all' : 'once';
      return action === 'decline' ? 'declined' : 'dismissed';
    } catch {
      return 'dismissed';
    } finally {
      signal.removeEventListener('abort', withdraw);
    }
  };
}

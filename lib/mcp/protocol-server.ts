import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  type ResourceLink,
} from '@modelcontextprotocol/sdk/types.js';
import type { IncomingMessage } from 'node:http';
import type { Asker } from '../evaluation/approvals';
import { instructions } from '../reference/help';
import { fieldNotes } from '../reference/luadoc';
import { completions, renderPrompt } from '../server/prompts';
import type { Runtime } from '../server/runtime';
import type { Auth } from '../service/call-context';
import type { Caller, CallerStore } from '../store/caller-store';
import { callTool } from '../tools/call-tool';
import { toolDefinitions } from '../tools/tool-definitions';
import { elicitationAsker } from './elicitation';
import { readFile, storeFiles } from './files';
import { LostReplies } from './lost-replies';
import { progressNotifier, type RequestExtra } from './progress';

/** The protocol allows no more in one reply. */
const MOST_COMPLETIONS = 100;

/** An older client rejects a whole reply that has a resource link in it. */
const FIRST_WITH_LINKS = '2025-06-18';

/** The SDK would otherwise build a schema compiler for every connection, for a method that we never call. */
const NO_VALIDATOR = {
  getValidator(): never {
    throw new Error('This server validates no JSON Schema through the SDK.');
  },
};

/** A stateless server makes a connection for every request. */
const knownInstructions = new WeakMap<object, string>();

function instructionsFor(runtime: Runtime, auth: Auth | undefined): string {
  const catalog = runtime.catalogFor(auth);
  const text = knownInstructions.get(catalog) ?? instructions(runtime.about, catalog);
  knownInstructions.set(catalog, text);
  return text;
}

/** What a transport knows of the client at its other end. */
export interface Connection {
  /** The caller who opened the connection. */
  readonly auth?: Auth;
  readonly http?: Caller['http'];
  /** The caller of one request, where each carries its own credentials. The default is `auth`. */
  readonly authOf?: (extra: RequestExtra) => Auth | undefined;
  readonly requestOf?: (extra: RequestExtra) => IncomingMessage;
  /** Gives a signal that fires when the sender of a request can answer no more questions about it. */
  readonly goneOf: (extra: RequestExtra) => AbortSignal;
  /** Gives the signal that cancels a request. The default is the SDK's, after which no reply is sent. */
  readonly signalOf?: (extra: RequestExtra) => AbortSignal;
  /** The revision of the protocol that the sender of a request speaks, if it has said. */
  readonly revisionOf: (extra: RequestExtra) => unknown;
  /** Takes the place of elicitation. */
  readonly ask?: Asker;
}

/** The MCP face of a started runtime, for one connection. */
export function protocolServer(runtime: Runtime, connection: Connection): Server {
  const { name, version } = runtime.options;
  const { authOf = () => connection.auth, signalOf = (extra) => extra.signal } = connection;
  const server = new Server(
    { name, version },
    {
      capabilities: { tools: {}, prompts: {}, resources: {}, completions: {}, logging: {} },
      instructions: instructionsFor(runtime, connection.auth),
      jsonSchemaValidator: NO_VALIDATOR,
    },
  );

  const storeOf = (extra: RequestExtra): CallerStore =>
    runtime.store.for({ auth: authOf(extra), http: connection.http });

  const lostReplies = new LostReplies(runtime.limits.outputChars, connection.http !== undefined);

  server.setRequestHandler(ListToolsRequestSchema, (_request, extra) => {
    const catalog = runtime.catalogFor(authOf(extra));
    return { tools: toolDefinitions('mcp', catalog.effects, catalog) };
  });

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    const links: ResourceLink[] = [];
    const signal = signalOf(extra);
    // On stdio, a client that has closed its input can still read.
    const losses = [signal, ...(connection.http ? [connection.goneOf(extra)] : [])];
    const { content, isError } = await lostReplies.around(storeOf(extra), losses, (own) =>
      callTool(runtime, params.name, params.arguments, {
        ...own,
        signal,
        auth: authOf(extra),
        request: connection.requestOf?.(extra),
        http: connection.http,
        ask: connection.ask ?? elicitationAsker(server, extra),
        callerGone: connection.ask ? undefined : connection.goneOf(extra),
        onProgress: progressNotifier(extra),
        deliver: storeFiles(storeOf(extra), links),
      }),
    );
    const takesLinks = String(connection.revisionOf(extra) ?? '') >= FIRST_WITH_LINKS;
    return { content: [...content, ...(takesLinks ? links : [])], isError };
  });

  // A file is known only by the address in the reply of its script.
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }, extra) =>
    readFile(storeOf(extra), params.uri),
  );

  server.setRequestHandler(ListPromptsRequestSchema, (_request, extra) => ({
    prompts: [...runtime.catalogFor(authOf(extra)).prompts.values()].map((prompt) => ({
      name: prompt.name,
      title: prompt.title,
      description: prompt.description,
      arguments: prompt.parameters.map((parameter) => ({
        name: parameter.name,
        description: fieldNotes(parameter),
        required: !parameter.optional,
      })),
    })),
  }));

  server.setRequestHandler(GetPromptRequestSchema, async ({ params }, extra) => {
    const options = {
      signal: signalOf(extra),
      auth: authOf(extra),
      request: connection.requestOf?.(extra),
      onProgress: progressNotifier(extra),
    };
    const rendered = await renderPrompt(runtime, params.name, params.arguments ?? {}, options);
    if ('fault' in rendered) {
      // McpError would repeat the code inside the message.
      const code = rendered.fault === 'caller' ? ErrorCode.InvalidParams : ErrorCode.InternalError;
      throw Object.assign(new Error(rendered.message), { code });
    }
    return {
      description: rendered.description,
      messages: rendered.messages.map(({ role, text }) => ({
        role,
        content: { type: 'text' as const, text },
      })),
    };
  });

  server.setRequestHandler(CompleteRequestSchema, ({ params: { ref, argument } }, extra) => {
    const prompt =
      ref.type === 'ref/prompt' ? runtime.catalogFor(authOf(extra)).prompts.get(ref.name) : undefined;
    const values = completions(prompt, argument.name, argument.value);
    const hasMore = values.length > MOST_COMPLETIONS;
    return { completion: { values: values.slice(0, MOST_COMPLETIONS), total: values.length, hasMore } };
  });

  return server;
}

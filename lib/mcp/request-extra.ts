import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';

/** What the SDK tells a handler about its request. */
export type RequestExtra = RequestHandlerExtra<ServerRequest, ServerNotification>;

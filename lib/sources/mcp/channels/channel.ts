import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { ReplyRoom } from '../../../service/remote-call';

/** Claims room for a reply, if a call with this id is waiting for one. */
export type RoomFor = (id: number, bytes: number) => ReplyRoom | undefined;

/** One process of another server, or one session with it. */
export interface Channel {
  readonly transport: Transport;
  /** Why it ended by itself, as a clause: "it exited with status 1". */
  readonly ending?: string;
  /** The end of what it wrote besides MCP messages. */
  readonly log?: string;
  /** Set by the connection that uses it. */
  roomFor?: RoomFor;
  /** Ends it, and resolves once nothing of it is left. It can be called any number of times. */
  close(): Promise<void>;
}

/** A request that the server certainly did not act on. */
export class NotDelivered extends Error {
  /** `isStale` says that the server no longer knows the session, so a new one would do. */
  constructor(
    message: string,
    readonly isStale = false,
  ) {
    super(message);
  }
}

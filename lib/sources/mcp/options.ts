import type { Effect } from '../../service/effect';

/** What an {@link McpService} takes, however its server is reached. */
export interface McpMountOptions {
  /** The Lua table that holds the server's tools. */
  readonly namespace: string;
  /** What the tools are for, as the help text says it. */
  readonly description?: string;
  /** The tools to mount, by the server's own names. The default is all of them. */
  readonly tools?: readonly string[];
  /** Effects that replace the server's hints, by the server's own names. */
  readonly effects?: Readonly<Record<string, Effect>>;
  /** Other names in Lua, by the server's own names. */
  readonly names?: Readonly<Record<string, string>>;
  /** A caller needs all of these to see or call any of the tools. */
  readonly scopes?: readonly string[];
  /** How long the server may take to start and list its tools. The default is 30,000. */
  readonly startTimeoutMs?: number;
}

/** An MCP server that is started as a child process. */
export interface McpCommandOptions extends McpMountOptions {
  /** The program. No shell is involved. */
  readonly command: string;
  /** The program's arguments. */
  readonly args?: readonly string[];
  /** Added to a minimal environment that has `PATH` and `HOME`. An `undefined` value is left out. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** The folder that the program starts in. */
  readonly cwd?: string;
}

/** An MCP server that is reached over Streamable HTTP. */
export interface McpUrlOptions extends McpMountOptions {
  /** Its MCP endpoint, such as `https://example.com/mcp`. */
  readonly url: string | URL;
  /** Sent with every request. */
  readonly headers?: Readonly<Record<string, string>>;
}

/** What an {@link McpService} is made from: a `command` or a `url`. */
export type McpServiceOptions = McpCommandOptions | McpUrlOptions;

export function hasUrl(options: McpServiceOptions): options is McpUrlOptions {
  return (options as McpUrlOptions).url !== undefined;
}

/** What one evaluation may use. A script that passes a limit ends with an error that names it. */
export interface Limits {
  /** Wall-clock time, handlers included and waiting for a person's approval excluded. Default 30,000. */
  readonly timeoutMs: number;
  /** Memory of one script, heap and string buffers together. Default 512. */
  readonly memoryMb: number;
  /** API calls in one evaluation. Default 1,000. */
  readonly maxCalls: number;
  /** Length of every tool's reply. Default 24,000. */
  readonly outputChars: number;
  /** Size of a script in UTF-8. Default 1 MiB. */
  readonly codeBytes: number;
  /** Size of one argument list or result, shared references counted each time. Default 32 MiB. */
  readonly valueBytes: number;
  /** Nesting of one argument list or result. Default 64. */
  readonly valueDepth: number;
  /** Evaluations that run at once, each in its own process. Default 16. */
  readonly sandboxes: number;
  /** Evaluations that may wait for a sandbox; further ones are told that the server is busy. Default 256. */
  readonly queue: number;
}

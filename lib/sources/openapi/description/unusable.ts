/** Why a description, or one part of it, cannot be used. The message is for the author. */
export class Unusable extends Error {}

/** The server that has the description gave no good answer, and may give one later. */
export class Unreachable extends Unusable {}

/** The reason in an {@link Unusable}. Anything else is a bug, and is thrown on. */
export function reasonIn(error: unknown): string {
  if (error instanceof Unusable) return error.message;
  throw error;
}

import { complain, type Site } from '../../../catalog/definition-error';

/** A type that cannot be reflected. The message follows the member's place. */
export class UnreadableType extends Error {}

/** Reports a type that cannot be read, so that reflection goes on to find the other problems. */
export function attemptType<T>(site: Site, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof UnreadableType)) throw error;
    complain(site, error.message);
    return undefined;
  }
}

/** A position that may count from the end, as one that counts from 1. Before the start it is 0. */
export function fromStart(position: number, length: number): number {
  return position >= 0 ? position : Math.max(length + position + 1, 0);
}

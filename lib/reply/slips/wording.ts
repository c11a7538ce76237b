import { ANY_ITEM, type ResultPath } from '../../sandbox/suspects';
import { shorten } from '../../text/cut-text';
import { luaKey } from '../../text/lua-names';

const LIST_CHARS = 300;

export function keyText(key: string): string {
  const text = luaKey(shorten(key, 60));
  return text.startsWith('[') ? text : `.${text}`;
}

/** As in `list_orders().rows[i]`. A step in which the paths differ is a key of a map. */
export function placeText(paths: readonly ResultPath[]): string {
  const { source, steps } = paths[0] as ResultPath;
  const alike = paths.filter((path) => path.source === source && path.steps.length === steps.length);
  const parts = steps.map((step, index) => {
    if (step === ANY_ITEM) return '[i]';
    return typeof step === 'string' && alike.every((path) => path.steps[index] === step)
      ? keyText(step)
      : '[key]';
  });
  return `${source}()${parts.join('')}`;
}

export const listText = (parts: readonly string[]): string => shorten(parts.join(', '), LIST_CHARS);

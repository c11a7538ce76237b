import type * as Inspector from 'node:inspector';
import type { AnyClass } from '../class-lineage';

/** A decorated property as tsc, swc and esbuild write it: `[..., ApiHideProperty(), ...], User.prototype, "name"`. */
const HIDDEN_PROPERTY = /ApiHideProperty\d*\)?\(\)[^]*?\],\s*([\w$]+)\.prototype,\s*["']([^"']+)/g;

const hiddenByClass = new WeakMap<AnyClass, ReadonlySet<string>>();

/**
 * Finds `@ApiHideProperty`. Version 12 of `@nestjs/swagger` records it. Before that it does nothing at run
 * time, and the only trace of it is in the code that was loaded.
 */
export class HiddenProperties {
  private scripts: readonly string[] | undefined;

  has(lineage: readonly AnyClass[], property: string): boolean {
    return lineage.some(
      (type) =>
        Reflect.hasOwnMetadata('swagger/apiModelPropertyHidden', type.prototype, property) ||
        this.inCodeOf(type).has(property),
    );
  }

  private inCodeOf(type: AnyClass): ReadonlySet<string> {
    let hidden = hiddenByClass.get(type);
    if (hidden === undefined) {
      const definition = Function.prototype.toString.call(type);
      const scripts = (this.scripts ??= scriptsThatHide()).filter((script) => script.includes(definition));
      hiddenByClass.set(type, (hidden = new Set(scripts.flatMap((script) => hiddenIn(script, definition)))));
    }
    return hidden;
  }
}

/** A class's decorators follow its definition, and name the variable that holds it. */
function hiddenIn(script: string, definition: string): string[] {
  return script
    .split(definition)
    .slice(0, -1)
    .flatMap((before, index, parts) => {
      const start = parts.slice(0, index + 1).join(definition).length;
      const variables = [
        /^class\s+([\w$]+)/.exec(definition)?.[1],
        ...(/(?:[\w$]+\s*=\s*)+$/.exec(before.slice(-200))?.[0].match(/[\w$]+/g) ?? []),
      ];
      const after = script.slice(start + definition.length);
      const next = variables[0]
        ? after.search(new RegExp(`\\bclass\\s+${variables[0].replaceAll('$', '\\$')}\\b`))
        : -1;
      const found = [...(next < 0 ? after : after.slice(0, next)).matchAll(HIDDEN_PROPERTY)];
      return found.filter((match) => variables.includes(match[1])).map((match) => match[2] as string);
    });
}

/** V8 has the text of every script, however it was compiled, bundled or loaded. Its answers come at once. */
function scriptsThatHide(): string[] {
  const session = new (require('node:inspector') as typeof Inspector).Session();
  const ids: string[] = [];
  const scripts: string[] = [];
  session.connect();
  session.on(
    'Debugger.scriptParsed',
    ({ params }) => params.url.startsWith('node:') || ids.push(params.scriptId),
  );
  session.post('Debugger.enable');
  for (const scriptId of ids) {
    session.post('Debugger.getScriptSource', { scriptId }, (error, found) => {
      if (!error && found.scriptSource.includes('ApiHideProperty')) scripts.push(found.scriptSource);
    });
  }
  session.disconnect();
  return scripts;
}

import type { CatalogPrompt, ValueType } from '../catalog/model';
import { nearest } from '../catalog/nearest';
import { readPromptArguments } from '../marshal/read-prompt-arguments';
import { currentCall } from '../service/call-context';
import { LuaError } from '../service/lua-error';
import { exceptionText, HandlerContext } from './handler-context';
import { logThrown } from './logger';
import type { EvaluateOptions } from './options';
import type { Runtime } from './runtime';
import { Scope } from './scope';

export interface Message {
  readonly role: 'user' | 'assistant';
  readonly text: string;
}

export type RenderedPrompt =
  | { readonly description: string; readonly messages: readonly Message[] }
  | { readonly fault: 'caller' | 'server'; readonly message: string };

export async function renderPrompt(
  runtime: Runtime,
  name: string,
  args: Record<string, string>,
  options: EvaluateOptions,
): Promise<RenderedPrompt> {
  const { prompts } = runtime.catalogFor(options.auth);
  const prompt = prompts.get(name);
  if (prompt === undefined) {
    const [near] = nearest(name, prompts.keys());
    return { fault: 'caller', message: `There is no prompt ${name}.${near ? ` Did you mean ${near}?` : ''}` };
  }
  const scope = new Scope(runtime.limits, runtime.logger, options);
  const cancel = (): void => scope.abort(new DOMException('The request was cancelled', 'AbortError'));
  options.signal?.addEventListener('abort', cancel);
  const context = new HandlerContext(scope, name, () => undefined);
  try {
    const checked = await currentCall.run(context, () => readPromptArguments(prompt, args, runtime.options));
    if (!checked.ok) {
      logThrown(runtime.logger, name, checked.thrown);
      return { fault: 'caller', message: `${name}: ${checked.problems.join('; ')}` };
    }
    const result = await currentCall.run(context, () => prompt.invoke(checked.value));
    if (context.complaint !== undefined) throw new LuaError(context.complaint.trim());
    return { description: prompt.description, messages: messagesOf(result) };
  } catch (thrown) {
    if (!(thrown instanceof LuaError)) runtime.logger.error(`The prompt ${name} threw`, thrown);
    const message = `${name}: ${exceptionText(thrown, runtime.options.maskErrors)}`;
    return { fault: thrown instanceof LuaError ? 'caller' : 'server', message };
  } finally {
    options.signal?.removeEventListener('abort', cancel);
    await scope.end();
  }
}

function messagesOf(result: unknown): Message[] {
  if (typeof result === 'string') return [{ role: 'user', text: result }];
  const isMessage = (item: Partial<Message> | null): item is Message =>
    (item?.role === 'user' || item?.role === 'assistant') && typeof item.text === 'string';
  if (Array.isArray(result) && result.every(isMessage)) return result;
  throw new TypeError("a prompt must return a string or a list of { role: 'user' | 'assistant', text }");
}

/** The members of a prompt's enum argument that start with what has been typed. */
export function completions(prompt: CatalogPrompt | undefined, argument: string, typed: string): string[] {
  const type = prompt?.parameters.find((parameter) => parameter.name === argument)?.type;
  return (type ? choices(type) : []).filter((choice) => choice.toLowerCase().startsWith(typed.toLowerCase()));
}

function choices(type: ValueType): string[] {
  if (type.kind === 'enum') return type.values.map(String);
  if (type.kind === 'boolean') return ['true', 'false'];
  if (type.kind === 'union') return type.members.flatMap(choices);
  return type.kind === 'nullable' ? choices(type.type) : [];
}

import type { Effect } from '../../service/effect';
import { inSlices } from '../../slices/work';
import { entryOf, unknownNames } from '../remote/function-names';
import { isSchemaObject, tableAt } from '../schema/document/keywords';
import type { OfferedFunction } from '../schema/schema-function';
import type { Tool } from './connection';
import type { McpMountOptions } from './options';
import { readToolResult } from './tool-result';
import type { Upstream } from './upstream';

/** The functions that stand for a server's tools, and what is wrong with the options that name them. */
export function mountTools(
  tools: readonly Tool[],
  options: McpMountOptions,
  upstream: Upstream,
): { functions: OfferedFunction[]; problems: string[] } {
  const chosen = tools.filter((tool) => options.tools?.includes(tool.name) ?? !runsOnlyAsTask(tool));
  const functions = chosen.map((tool): OfferedFunction => {
    const { name, inputSchema, outputSchema } = tool;
    const texts = [tool.description, tool.title, tableAt(tool, 'annotations').title];
    const effect = entryOf(options.effects, name) ?? hintedEffect(tool);
    return {
      original: name,
      definition: {
        name: entryOf(options.names, name) ?? name,
        description: texts.find(isText) ?? `The tool ${name}.`,
        inputSchema: isSchemaObject(inputSchema) ? inputSchema : {},
        outputSchema: isSchemaObject(outputSchema) ? outputSchema : undefined,
        effect,
        scopes: options.scopes,
        handler: async (args, context) => {
          const result = await upstream.call(name, args, context, effect);
          return inSlices(readToolResult(result, context), {
            checkWanted: () => context.signal.throwIfAborted(),
          });
        },
      },
    };
  });
  const unusable = chosen
    .filter(runsOnlyAsTask)
    .map(({ name }) => `has "${name}" in tools, which runs only as an MCP task. Leave it out.`);
  const named = { tools: options.tools, effects: options.effects, names: options.names };
  const unknown = unknownNames(
    named,
    tools.map(({ name }) => name),
    'its server has no such tool',
  );
  return { functions, problems: [...unknown, ...unusable] };
}

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

const runsOnlyAsTask = (tool: Tool): boolean => tableAt(tool, 'execution').taskSupport === 'required';

/** In MCP, a tool that says nothing of itself is destructive. */
function hintedEffect(tool: Tool): Effect {
  const { readOnlyHint, destructiveHint } = tableAt(tool, 'annotations');
  if (readOnlyHint === true) return 'read';
  return destructiveHint === false ? 'write' : 'destructive';
}

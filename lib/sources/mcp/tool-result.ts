import type { CallContext } from '../../service/call-context';
import { LuaError } from '../../service/lua-error';
import { isSchemaObject, listAt, type SchemaObject, tableAt } from '../schema/document/keywords';
import { tableIn } from './exact-json';

/** What a script gets for the result of an MCP tool. Images go straight to the reply. */
export function readToolResult(result: SchemaObject, context: CallContext): unknown {
  const blocks = listAt(result, 'content').filter(isSchemaObject);
  const rest = blocks.filter((block) => !showImage(block, context));
  const texts = rest.filter(isText).map(({ text }) => text);
  const structured = result.structuredContent ?? undefined;
  if (result.isError === true) {
    const lines = rest.map((block) => (isText(block) ? block.text : noteOn(block)));
    throw new LuaError(
      lines.join('\n').trim() || JSON.stringify(structured) || 'the tool failed, and gave no reason.',
    );
  }
  if (structured !== undefined) {
    // The text repeats the structured result, but other kinds of content have no place in it.
    for (const block of rest) if (!isText(block)) context.println(noteOn(block));
    return structured;
  }
  const values = rest.map((block) =>
    isText(block) ? (tableIn(block.text) ?? block.text) : withoutMetadata(block),
  );
  if (values.length <= 1) return values[0];
  return values.every((value) => typeof value === 'string') ? texts.join('\n') : values;
}

function isText(block: SchemaObject): block is { type: 'text'; text: string } {
  return block.type === 'text' && typeof block.text === 'string';
}

/** An image that the reply cannot take stays among the values. */
function showImage({ type, data, mimeType }: SchemaObject, context: CallContext): boolean {
  if (type !== 'image' || typeof data !== 'string' || typeof mimeType !== 'string') return false;
  try {
    context.image(data, mimeType);
    return true;
  } catch {
    return false;
  }
}

function withoutMetadata({ _meta, annotations, ...content }: SchemaObject): object {
  return content;
}

function noteOn(block: SchemaObject): string {
  const { uri, mimeType, text } = { ...block, ...tableAt(block, 'resource') };
  const facts = [block.type, mimeType, uri].filter((fact) => typeof fact === 'string');
  return `[also returned: ${facts.join(' ')}]${typeof text === 'string' ? `\n${text}` : ''}`;
}

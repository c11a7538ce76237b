import type { CallContext } from '../../service/call-context';
import { UncertainError } from '../../service/lua-error';
import { WideTable } from '../../slices/containers';
import { parsedResults, plainTables } from '../../slices/plain-tables';
import { shouldPause, stepsFor, type Work } from '../../slices/work';
import { writeJson } from '../../slices/write-json';
import { isSchemaObject, listAt, type SchemaObject, tableAt } from '../schema/document/keywords';
import { tableIn } from '../remote/exact-json';

/** What a script gets for the result of an MCP tool. Images go straight to the reply. */
export function* readToolResult(result: SchemaObject, context: CallContext): Work<unknown> {
  const structured = result.structuredContent ?? undefined;
  const values: unknown[] = [];
  let isAllText = true;
  for (const listed of listAt(result, 'content')) {
    const block = listed instanceof WideTable ? yield* plainTables(listed) : listed;
    if (shouldPause()) yield;
    if (!isSchemaObject(block) || showImage(block, context)) continue;
    if (shouldPause(stepsFor(block.text))) yield;
    if (result.isError === true) {
      values.push(isText(block) ? block.text : noteOn(block));
    } else if (structured === undefined) {
      const value = isText(block) ? ((yield* tableIn(block.text)) ?? block.text) : withoutMetadata(block);
      isAllText &&= typeof value === 'string';
      values.push(value);
    } else if (!isText(block)) {
      // The text repeats the structured result, but other kinds of content have no place in it.
      context.println(noteOn(block));
    }
  }
  if (result.isError === true) {
    const words = values.join('\n').trim() || (structured && String((yield* writeJson(structured))[0]));
    // An SDK reports in this way whatever a tool throws, even after it has written.
    throw new UncertainError(words ? String(words) : 'the tool failed, and gave no reason.');
  }
  const value = structured ?? (values.length <= 1 ? values[0] : isAllText ? values.join('\n') : values);
  if (typeof value === 'object' && value !== null) parsedResults.add(value);
  return value;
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

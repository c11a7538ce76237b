import { isDeepStrictEqual } from 'node:util';
import { listAt, type SchemaObject, tableAt } from '../../schema/document/keywords';
import type { Body, FieldEncoding } from '../request/route';
import { allFields, type Fields, fieldsOf } from './body-fields';
import { contentOf, essenceOf, isJsonType, isMediaType } from './media-types';
import { textOf } from './operations';
import { readStyle } from './parameters';
import type { Schemas } from './schemas';
import { Unusable } from './unusable';
import { DELIMITER } from './upgrade-swagger';

const BYTES = { type: 'string', format: 'binary' };

/** A body as its description has it. */
export interface DeclaredBody extends Pick<Body, 'format' | 'mediaType' | 'encodings'> {
  readonly schema: SchemaObject;
  /** Set when it is an object. */
  readonly fields?: Fields;
  /** The media types that a script can choose from. The first is the default. */
  readonly choices?: readonly string[];
  /** The media types that take something which a script cannot give. */
  readonly dropped?: readonly string[];
}

/** The first of a body's media types that a script can give. Absent when the operation takes none. */
export function readBody(
  schemas: Schemas,
  operation: SchemaObject,
  method: string,
): DeclaredBody | undefined {
  const content = contentOf(tableAt(operation, 'requestBody'));
  const bodies = content.flatMap(([type, media]) => bodyAs(schemas, type, media) ?? []);
  // Only multipart can carry a file, whatever else is listed beside it.
  const hasFile = ({ format, encodings }: DeclaredBody): boolean =>
    format === 'multipart' && [...encodings.values()].some(({ isFile }) => isFile);
  const body = bodies.find(hasFile) ?? bodies[0];
  const isEmpty = body === undefined || (body.fields !== undefined && allFields(body.fields).size === 0);
  if (content.length === 0 || (isEmpty && (method === 'GET' || method === 'HEAD'))) return undefined;
  if (body === undefined) {
    const types = content.map(([type]) => type).join(' or ');
    throw new Unusable(`its body is a structure in ${types}, and only JSON and forms can be written`);
  }
  const alike = bodies.filter((other) => isWrittenAlike(body, other));
  const choices = [...new Set(alike.map(({ mediaType }) => mediaType))];
  const meanings = new Set(
    choices.map((type) => essenceOf(type).replace(/^text\/json$/, 'application/json')),
  );
  const dropped = bodies.filter((other) => !alike.includes(other) && takesMore(other, body));
  return {
    ...body,
    choices: meanings.size > 1 || body.mediaType.includes('*') ? choices : undefined,
    dropped: dropped.map(({ mediaType }) => mediaType),
  };
}

/** Whether the same arguments serve both, so that only the stated type differs. */
function isWrittenAlike(body: DeclaredBody, other: DeclaredBody): boolean {
  if (body === other) return true;
  if (body.format !== other.format) return false;
  if (body.format !== 'json') return body.format === 'raw';
  // A JSON Patch is a list, though some descriptions give it the same object as their other types.
  if (body.fields !== undefined && essenceOf(other.mediaType) === 'application/json-patch+json') return false;
  return isDeepStrictEqual(body.schema, other.schema);
}

function takesMore(other: DeclaredBody, body: DeclaredBody): boolean {
  if (other.fields === undefined)
    return other.format === 'json' && !isDeepStrictEqual(other.schema, body.schema);
  const offered = body.fields && allFields(body.fields);
  return [...allFields(other.fields).keys()].some((name) => !offered?.has(name));
}

function bodyAs(schemas: Schemas, mediaType: string, media: SchemaObject): DeclaredBody | undefined {
  const schema = schemas.convert(media.schema);
  const fault = schemas.faultIn(schema);
  if (fault !== undefined) throw new Unusable(fault);
  const essence = essenceOf(mediaType);
  const type = schemas.keyword(schema, 'type');
  const isBytes = schemas.keyword(schema, 'format') === 'binary';
  const fields = fieldsOf(schemas, schema);
  const isStructure = fields !== undefined || type === 'array';
  const encodings = new Map<string, FieldEncoding>();
  if (!isBytes && (isJsonType(essence) || (essence === '*/*' && isStructure))) {
    const json = essence.includes('*') ? 'application/json' : mediaType;
    return { format: 'json', mediaType: json, schema, fields, encodings };
  }
  const format = (
    { 'application/x-www-form-urlencoded': 'form', 'multipart/form-data': 'multipart' } as const
  )[essence];
  if (format === undefined || (fields === undefined && type !== undefined)) {
    // Generators for Java describe bytes as a list.
    const isByteList = type === 'array' && essence === 'application/octet-stream';
    if ((isStructure && !isByteList) || essence.startsWith('multipart/')) return undefined;
    const isText = !isBytes && /^text\/|xml$|urlencoded$/.test(essence);
    return { format: 'raw', mediaType, schema: isText ? { type: 'string' } : BYTES, encodings };
  }
  const form = fields ?? { properties: new Map(), required: [], rest: true, unions: [] };
  for (const [name, field] of allFields(form)) {
    const encoding = tableAt(tableAt(media, 'encoding'), name);
    const source = tableAt(tableAt(tableAt(media, 'schema'), 'properties'), name);
    const [contentType = ''] = textOf(encoding.contentType).split(',');
    const isFile = format === 'multipart' && holdsFile(schemas, field, contentType);
    encodings.set(name, {
      ...readStyle({ ...encoding, [DELIMITER]: source[DELIMITER] }, 'query', name),
      isStyled: (encoding.style ?? encoding.explode ?? source[DELIMITER]) !== undefined,
      contentType: isMediaType(contentType) && !contentType.includes('*') ? contentType : undefined,
      isFile,
    });
  }
  return { format, mediaType: essence, schema, fields: form, encodings };
}

function holdsFile(schemas: Schemas, field: SchemaObject, contentType: string): boolean {
  return schemas.partsOf(field).some((part) => {
    const inner = [tableAt(part, 'items'), ...listAt(part, 'anyOf')] as SchemaObject[];
    // In 3.1, a file's schema can be empty.
    const isBare = contentType !== '' && !isJsonType(contentType) && Object.keys(part).length === 0;
    return isBare || [part, ...inner].some((one) => schemas.keyword(one, 'format') === 'binary');
  });
}

/** What a script gives for a file in a multipart body: its content, or a table that also names it. */
export function fileSchema(schemas: Schemas, field: SchemaObject): SchemaObject {
  const file = { anyOf: [BYTES, schemas.convert(FILE)] };
  const description = schemas.keyword(field, 'description');
  const isList = schemas.keyword(field, 'type') === 'array';
  return {
    ...(isList ? { type: 'array', items: file } : file),
    ...(description !== undefined && { description }),
  };
}

const FILE = {
  type: 'object',
  properties: { content: BYTES, filename: { type: 'string' }, content_type: { type: 'string' } },
  required: ['content'],
};

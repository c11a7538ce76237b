import { isSchemaObject, type SchemaObject, tableAt } from '../../schema/document/keywords';

/** A media type without its parameters. */
export const essenceOf = (type: string): string => (type.split(';', 1)[0] ?? '').trim().toLowerCase();

export const isJsonType = (type: string): boolean => /[/+]json$/.test(essenceOf(type));

export const isMediaType = (type: string): boolean => /^[\w.+*-]+\/[\w.+*-]+( *;[ -~]*)?$/.test(type);

const PREFERRED = [
  /^application\/json$/,
  /merge-patch\+json$/,
  /[/+]json$/,
  /^\*\/\*$/,
  /^application\/x-www-form-urlencoded$/,
  /^multipart\/form-data$/,
  /./,
];

/** The media types of a body, a response or a parameter. Those that suit a script best come first. */
export function contentOf(holder: SchemaObject): [type: string, media: SchemaObject][] {
  const rank = (type: string): number => PREFERRED.findIndex((pattern) => pattern.test(essenceOf(type)));
  return Object.entries(tableAt(holder, 'content'))
    .filter(([type]) => isMediaType(type))
    .map(([type, media]): [string, SchemaObject] => [type, isSchemaObject(media) ? media : {}])
    .sort(([one], [other]) => rank(one) - rank(other));
}

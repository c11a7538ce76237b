const FORMATS: Record<string, string> = {
  date: '2024-05-31',
  'date-time': '2024-05-31T09:30:00Z',
  time: '09:30:00Z',
  duration: 'PT90M',
  email: 'a@example.invalid',
  uri: 'https://example.invalid/a?b=c',
  url: 'https://example.com/a',
  uuid: '123e4567-e89b-12d3-a456-426614174000',
  byte: 'AP8=',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  'json-pointer': '/a',
  'relative-json-pointer': '0/a',
  hostname: 'example.invalid',
};

const DEEPEST = 4;

/** It takes the first choice each time, with letters for any character. */
function textMatching(pattern: string): string {
  const maker = new (require('randexp'))(pattern);
  maker.randInt = (least: number) => least;
  maker.defaultRange.subtract(0, 96);
  return maker.gen();
}

/** A value that fits a function's schema: with only its required fields, or with all of them. */
export function sampleOf(root: any, isFull: boolean) {
  const partsOf = (schema: any): any[] => [
    schema,
    ...[
      schema.$ref && root.$defs[schema.$ref.split('/').pop()],
      ...(schema.allOf ?? []),
      schema.anyOf?.at(0),
    ].filter(Boolean),
  ];

  function sample(given: any, depth: number): unknown {
    const parts = new Set([given]);
    for (const part of parts) for (const inner of partsOf(part)) parts.add(inner);
    const schema = Object.assign({}, ...[...parts].reverse());
    const type =
      [schema.type].flat()[0] ?? (schema.properties ? 'object' : schema.items ? 'array' : 'string');
    if ('const' in schema || schema.enum) return schema.const ?? schema.enum?.[0] ?? null;
    if (type === 'null') return null;
    if (type === 'boolean') return true;
    if (type === 'integer' || type === 'number') {
      const step = schema.multipleOf ?? 1;
      const least = schema.minimum ?? (schema.exclusiveMinimum ?? 0) + 1;
      return Math.min(Math.ceil(least / step) * step, schema.maximum ?? Infinity);
    }
    if (type === 'array') {
      const length =
        schema.minItems ?? (depth > DEEPEST ? 0 : schema.uniqueItems ? 1 : Math.min(2, schema.maxItems ?? 2));
      return Array.from({ length }, () => sample(schema.items ?? {}, depth + 1));
    }
    if (type === 'string') {
      const patterned = [...parts].find((part) => part.pattern);
      const text = FORMATS[schema.format] ?? (patterned ? textMatching(patterned.pattern) : 'abc');
      return text.padEnd(schema.minLength ?? 0, 'x').slice(0, schema.maxLength);
    }
    const required = [...parts].flatMap((part) => part.required ?? []);
    const fields = new Map<string, any[]>(required.map((name) => [name, []]));
    for (const [name, field] of [...parts].flatMap((part) => Object.entries<any>(part.properties ?? {})))
      if (fields.has(name) || ((isFull || depth === 1) && depth < DEEPEST && !field.readOnly))
        fields.set(name, [...(fields.get(name) ?? []), field]);
    if (depth > 3 * DEEPEST) return {};
    return Object.fromEntries([...fields].map(([name, allOf]) => [name, sample({ allOf }, depth + 1)]));
  }
  return sample(root, 0);
}

import type { ErrorObject } from 'ajv';
import { dateHint, namesImpossibleDay } from '../../../marshal/dates';
import { missingField, mustBut } from '../../../marshal/problems';
import { formatPath, type Segment, type Walk } from '../../../marshal/walk';
import type { Table } from '../../../slices/containers';
import { requirementOf } from '../document/keyword-constraints';
import { pointerKeys } from '../document/references';
import { nounOfType } from './expected-values';

/** A value can be wrong in a million places, of which few are shown. */
const MOST_READ = 1000;

const UNIONS = new Set(['anyOf', 'oneOf']);

export interface ErrorContext {
  readonly walk: Walk;
  readonly root: unknown;
  /** Completes "got ...". */
  show(value: unknown): string;
  /** Whether a schema belongs to a branch that the value at this path was plainly meant for. */
  isIntended(schema: unknown, path: readonly Segment[]): boolean;
}

/** Reports Ajv's errors in the wording that all sources share. */
export function reportErrors(all: readonly ErrorObject[], context: ErrorContext): void {
  if (all.length === 0) return;
  const { walk, root } = context;
  const unions = all.filter(({ keyword }) => UNIONS.has(keyword));
  const unionPaths = new Set(unions.map(({ instancePath }) => instancePath));
  const causes = all.slice(0, MOST_READ).filter(({ keyword, instancePath, parentSchema }) => {
    if (UNIONS.has(keyword) || keyword === 'if' || keyword === 'propertyNames') return false;
    const isInUnion = ancestorsOf(instancePath).some((path) => unionPaths.has(path));
    return !isInUnion || context.isIntended(parentSchema, segmentsOf(instancePath, root));
  });
  // The reader has dropped the parts that it refused, so the validator's complaints about structure would be
  // about those gaps. Its complaints about single strings and numbers still hold.
  if (walk.count > 0) return reportEach(causes.filter(isScalarLimit), new Set(), context);

  const explained = new Set(causes.flatMap(({ instancePath }) => ancestorsOf(instancePath)));
  const isAmbiguous = ({ params }: ErrorObject): boolean => Array.isArray(params.passingSchemas);
  const unexplained = unions
    .slice(0, MOST_READ)
    .filter((union) => isAmbiguous(union) || !explained.has(union.instancePath));

  reportEach([...causes, ...unexplained], unionPaths, context);
  if (walk.count === 0) walk.report((at) => `${at} does not fit its schema`);
}

function reportEach(
  errors: readonly ErrorObject[],
  unionPaths: ReadonlySet<string>,
  context: ErrorContext,
): void {
  const { walk, root, show } = context;
  const lines = errors.map((error) => {
    const isChoice = error.keyword === 'required' && unionPaths.has(error.instancePath);
    const rivals = isChoice ? errors.filter((other) => isSameComplaint(other, error)) : [error];
    return describe(error, rivals, [...walk.path, ...segmentsOf(error.instancePath, root)], show);
  });
  for (const line of new Set(lines)) walk.report(() => line);
}

function isScalarLimit({ keyword, schema, data }: ErrorObject): boolean {
  return typeof data !== 'object' && requirementOf(keyword, schema) !== undefined;
}

function isSameComplaint(one: ErrorObject, other: ErrorObject): boolean {
  return one.keyword === other.keyword && one.instancePath === other.instancePath;
}

/** `rivals` are the same complaint from the other branches of a union, of which one is enough to meet. */
function describe(
  error: ErrorObject,
  rivals: readonly ErrorObject[],
  path: readonly Segment[],
  show: ErrorContext['show'],
): string {
  const { keyword, params, schema, data, propertyName } = error;
  const at = formatPath(path);
  const inside = (name: unknown): string => formatPath([...path, String(name)]);
  switch (keyword) {
    case 'required': {
      const branches = new Map(rivals.map(({ parentSchema }) => [parentSchema, [] as string[]]));
      for (const rival of rivals)
        branches.get(rival.parentSchema)?.push(String(rival.params.missingProperty));
      const choices = new Set(Array.from(branches.values(), (names) => names.join(' and ')));
      return choices.size > 1
        ? `${at} must have ${[...choices].join(', or ')}`
        : missingField(inside(params.missingProperty));
    }
    case 'dependencies':
    case 'dependentRequired':
      return missingField(inside(params.missingProperty), `given with ${String(params.property)}`);
    case 'additionalProperties':
    case 'unevaluatedProperties':
      return `unknown field ${inside(params.additionalProperty ?? params.unevaluatedProperty)}`;
    case 'anyOf':
    case 'oneOf':
      return Array.isArray(params.passingSchemas)
        ? `${at} fits several of its alternatives, and must fit exactly one`
        : `${at} fits none of its alternatives, got ${show(data)}`;
    case 'false schema':
      return `${at} must be left out`;
    default: {
      const subject = propertyName === undefined ? at : `the key of ${inside(propertyName)}`;
      const hint = keyword === 'format' ? formatHint(schema, data) : undefined;
      return mustBut(subject, requirementOf(keyword, schema) ?? otherRequirement(error), show(data), hint);
    }
  }
}

function formatHint(format: unknown, value: unknown): string | undefined {
  if (format === 'time') return dateHint(`2000-01-01T${String(value)}`);
  return format === 'date-time' || (format === 'date' && namesImpossibleDay(String(value)))
    ? dateHint(value)
    : undefined;
}

function otherRequirement({ keyword, schema, message = '' }: ErrorObject): string {
  if (keyword === 'type') return `be ${[schema].flat().map(nounOfType).join(' or ')}`;
  if (keyword === 'enum') return `be one of ${JSON.stringify(schema).slice(1, -1)}`;
  if (keyword === 'const') return `be ${JSON.stringify(schema)}`;
  if (keyword === 'not') return `not fit the schema ${JSON.stringify(schema)}`;
  if (keyword === 'contains')
    return `${message.replace('must ', '')} by the schema ${JSON.stringify(schema)}`;
  return message.replace('must ', '').replace('NOT', 'not');
}

/** The pointer itself, and those of all that holds it. */
function ancestorsOf(pointer: string): string[] {
  const steps = pointer.split('/');
  return steps.map((_, index) => steps.slice(0, index + 1).join('/'));
}

/** Only the value can tell an index from a key that is made of digits. */
function segmentsOf(pointer: string, root: unknown): Segment[] {
  let holder = root;
  return pointerKeys(pointer).map((key) => {
    const segment = Array.isArray(holder) ? Number(key) : key;
    holder = (holder as Table)[key];
    return segment;
  });
}

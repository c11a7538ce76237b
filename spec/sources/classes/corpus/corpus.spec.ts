import { ClassSerializerInterceptor, ValidationPipe } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { isDeepStrictEqual } from 'node:util';
import { lastValueFrom, of } from 'rxjs';
import { problemsOf, serviceOf } from '../../../support/reflected';
import { testApi } from '../../../support/test-api';
import { INPUTS } from './inputs';
import { RESULTS } from './results';

const warnings: string[] = [];
const api = testApi({ swagger: true, logger: { error: (message) => warnings.push(message) } });
const pipe = new ValidationPipe({ transform: true });
const serializer = new ClassSerializerInterceptor(new Reflector());
const route: any = { getHandler: () => () => {}, getClass: () => class {} };
const serialized = async (value) =>
  lastValueFrom(await serializer.intercept(route, { handle: () => of(value) }));

// The search for @ApiHideProperty reads all loaded code, so one server does it for every class.
const classes = [...INPUTS.map(({ dto }) => dto), ...RESULTS.map(({ value }) => value.constructor)];
problemsOf(
  classes.map((dto) => serviceOf({ takes: dto, returns: dto })),
  { swagger: true },
);

const starts = (usage) => problemsOf(serviceOf(usage), { swagger: true }).length === 0;
const asJson = (value) => JSON.parse(JSON.stringify(value));
/** A script sees null as nil. */
const asLuaSees = (value) => JSON.parse(JSON.stringify(value, (_key, part) => part ?? undefined));

function lua(value) {
  if (value === null) return 'json.null';
  if (typeof value !== 'object') return JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, item]) => (Array.isArray(value) ? '' : `["${key}"] = `) + lua(item),
  );
  return `{ ${entries.join(', ')} }`;
}

function inputJudge({ dto, valid = [], queries = [], invalid = [] }: any) {
  if (!starts({ takes: dto })) return async () => 'does not start';
  let received;
  const name = api.declare((value) => void (received = value), {}, [{ type: () => dto }]);
  const byNest = (body) => pipe.transform(asJson(body), { type: 'body', metatype: dto });
  return async () => {
    for (const body of invalid) {
      await expect(byNest(body)).rejects.toBeDefined();
      if ((await api.evaluate(`${name}(${lua(body)})`)).ok) return 'silently wrong';
    }
    for (const [sent, body] of [...valid.map((body) => [body, body]), ...queries]) {
      const expected = await byNest(body);
      if (!(await api.evaluate(`${name}(${lua(sent)})`)).ok) return 'fails a call';
      if (!(received instanceof dto) || !isDeepStrictEqual(asJson(received), asJson(expected)))
        return 'silently wrong';
    }
    return 'works';
  };
}

function resultJudge({ value, json }: any) {
  const dto = value.constructor;
  if (!starts({ returns: dto })) return async () => 'does not start';
  const name = api.declare(() => value, { returns: () => dto });
  return async () => {
    const result = await api.evaluate(`return ${name}()`);
    if (!result.ok) return 'fails a call';
    if (isDeepStrictEqual(asLuaSees(result.value), asLuaSees(json ?? (await serialized(value)))))
      return 'works';
    return warnings.some((warning) => warning.includes(`class ${dto.name} lose`))
      ? 'warns'
      : 'silently wrong';
  };
}

/** Those that need a change, of which the author is told. */
const EXCEPTIONS = {
  TextForNumber: 'does not start',
  BareList: 'does not start',
  Subscriber: 'warns',
  Plain: 'does not start',
};

test.each(INPUTS.map((input) => [input.dto.name, inputJudge(input)] as const))(
  "the input class %s gives its handler what Nest's ValidationPipe gives",
  async (name, judge) => expect(await judge()).toBe(EXCEPTIONS[name] ?? 'works'),
);

test.each(RESULTS.map((result) => [result.value.constructor.name, resultJudge(result)] as const))(
  "the result class %s gives a script what Nest's serializer gives",
  async (name, judge) => expect(await judge()).toBe(EXCEPTIONS[name] ?? 'works'),
);

import { Doc, LuaFunction, LuaServer, LuaService, Param } from 'yith';

/**
 * One server for a spec file, so that its cases share a sandbox. Declare functions while the file loads;
 * the server is built at the first call.
 */
export function testApi(options = {}) {
  class Api extends LuaService {}
  const services: LuaService[] = [];
  let server: LuaServer | undefined;
  let count = 0;
  afterAll(() => server?.close());

  const evaluate = (code: string) => {
    server ??= new LuaServer({
      name: 'test',
      version: '1.0.0',
      services,
      logger: { error() {} },
      ...options,
    });
    return server.evaluate(code);
  };

  function declare(handler, functionOptions, parameters: object[] = []) {
    if (count === 0) services.push(new Api());
    const name = `f${(count += 1)}`;
    const prototype: any = Api.prototype;
    prototype[name] = Object.defineProperty(handler, 'length', { value: parameters.length });
    parameters.forEach((parameter, index) => Param(['q', 'r'][index], parameter)(prototype, name, index));
    Reflect.defineMetadata('design:returntype', undefined, prototype, name);
    Doc('A function.')(prototype, name);
    LuaFunction({ effect: 'read', ...functionOptions })(prototype, name, {});
    return name;
  }

  /** A function of the parameter `q`, and `r` if there is a second. A parameter is a type or `@Param`'s options. */
  function taking(...parameters) {
    let received: any[] | undefined;
    const isType = (given) => typeof given === 'function' || Array.isArray(given) || 'marker' in given;
    const name = declare(
      (...values) => void (received = values),
      {},
      parameters.map((given) => (isType(given) ? { type: () => given } : given)),
    );
    const call = (args: string) => {
      received = undefined;
      return evaluate(`${name}(${args})`);
    };
    return {
      name,
      /** What the handler gets as its first argument. */
      async receives(args: string) {
        expect((await call(args)).error).toBeUndefined();
        return received![0];
      },
      /** What the model reads. */
      async refuses(args: string) {
        const { ok, text } = await call(args);
        expect({ ok, received }).toEqual({ ok: false, received: undefined });
        return text;
      },
    };
  }

  function returning(type, functionOptions = {}) {
    let result: unknown;
    const name = declare(() => result, { returns: type && (() => type), ...functionOptions });
    const call = (value: unknown, script: string) => {
      result = value;
      return evaluate(`local result = ${name}() ${script}`);
    };
    return {
      /** What a script sees when the handler returns `value`. */
      async gives(value: unknown, script = 'return result') {
        const evaluation = await call(value, script);
        expect(evaluation.error).toBeUndefined();
        return evaluation.value;
      },
      async fails(value: unknown) {
        const { ok, text } = await call(value, 'return result');
        expect(ok).toBe(false);
        return text;
      },
    };
  }

  return { evaluate, declare, taking, returning, add: (service: LuaService) => services.push(service) };
}

// Makes each piece of an author's code fail in each way. An unhandled failure would end this process.
const { Transform } = require('class-transformer');
const { IsString, ValidateBy, ValidateIf } = require('class-validator');
const { Doc, Json, LuaFunction, LuaServer, LuaService, Param } = require('yith');

const trap = () => {
  throw new Error('a trap');
};
const THROWN = [
  () => new Error('plain'),
  () => null,
  () =>
    Object.defineProperties(new Error('x'), {
      stack: { get: trap },
      message: { get: trap },
      name: { get: trap },
    }),
  () => new Proxy({}, { get: trap, has: trap, getPrototypeOf: trap, ownKeys: trap }),
  () => Object.create(null),
];

let faulty;
const hook =
  (place, usual) =>
  (...args) =>
    faulty?.place === place ? faulty.fail() : usual?.(...args);

class Query {}
const validator = { validate: hook('validator', () => true), defaultMessage: () => 'no' };
for (const decorator of [
  IsString(),
  ValidateIf(hook('ValidateIf', () => true)),
  ValidateBy({ name: 'own', validator }),
  Transform(hook('Transform', ({ value }) => value)),
]) {
  decorator(Query.prototype, 'name');
}

class Api extends LuaService {
  act(_query) {
    const { context } = this;
    context.progress(1);
    context.defer(hook('defer'));
    if (faulty?.place === 'logger') throw new Error('to be logged');
    if (faulty?.place.includes('abort')) {
      context.signal.addEventListener('abort', hook('abort listener'));
      context.signal.addEventListener('abort', { handleEvent: hook('abort handleEvent') });
      context.signal.onabort = hook('onabort');
      faulty.stopper.abort();
    }
    const result = { inner: { toJSON: hook('toJSON', () => 1) } };
    Object.defineProperty(result, 'field', { get: hook('getter'), enumerable: true });
    return hook('handler', () => result)();
  }
}
Param('query', { type: () => Query })(Api.prototype, 'act', 0);
for (const decorator of [Doc('Act.'), LuaFunction({ returns: () => Json, effect: 'destructive' })])
  decorator(Api.prototype, 'act', Object.getOwnPropertyDescriptor(Api.prototype, 'act'));

const server = new LuaServer({
  name: 'faulty',
  version: '1',
  services: [new Api()],
  logger: { error: hook('logger', (_message, cause) => console.error(cause)) },
  approve: hook('approve', () => true),
  aroundCall: hook('aroundCall', (_call, next) => next()),
  onEvaluation: hook('onEvaluation'),
});

const PLACES = [
  ...['handler', 'toJSON', 'getter', 'defer', 'abort listener', 'abort handleEvent', 'onabort'],
  ...['validator', 'ValidateIf', 'Transform'],
  ...['logger', 'approve', 'aroundCall', 'onEvaluation', 'onProgress'],
];

(async () => {
  let [cases, survived] = [0, 0];
  for (const place of PLACES) {
    for (const thrown of THROWN) {
      const throwing = () => {
        throw thrown();
      };
      for (const fail of [throwing, async () => throwing()]) {
        let isReached = false;
        faulty = { place, stopper: new AbortController(), fail: () => ((isReached = true), fail()) };
        const options = { signal: faulty.stopper.signal, onProgress: hook('onProgress') };
        const { error } = await server.evaluate('act({ name = "a" })', options);
        faulty = undefined;
        cases += 1;
        if (isReached && error?.kind !== 'timeout' && !/sandbox/.test(error?.message)) survived += 1;
        else console.log(place, `${thrown}`, error);
      }
    }
  }
  console.log(`survived ${survived} of ${cases}`);
})();

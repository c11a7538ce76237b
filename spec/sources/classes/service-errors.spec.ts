import { IsInt, Min } from 'class-validator';
import { Doc, Int, LuaFunction, LuaService, Nothing, Param, Prompt } from 'yith';
import { problemsOf, serviceOf } from '../../support/reflected';

function named(name: string, namespace?: string) {
  class Api extends LuaService {
    override readonly namespace = namespace;
    @LuaFunction({ name }) @Doc('Do it.') run(): void {}
  }
  return new Api();
}

const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

test('one error lists every mistake in the methods, each with its place and fix', () => {
  class Api extends LuaService {
    @LuaFunction() noDoc(): void {}
    @LuaFunction() @Doc(' ') blankDoc(): void {}
    @LuaFunction() @Doc('x') noParam(@Param('a') _a: string, _b: string): void {}
    @LuaFunction() @Doc('x') async noReturns(): Promise<string> {
      return '';
    }
    @LuaFunction() @Doc('x') list(): string[] {
      return [];
    }
    @LuaFunction() @Doc('x') union(): string | null {
      return null;
    }
    @LuaFunction({ returns: () => Int }) @Doc('x') lies(): string {
      return '';
    }
    @LuaFunction({ returns: String as any }) @Doc('x') noThunk(): string {
      return '';
    }
    @LuaFunction({ returns: () => [Nothing] }) @Doc('x') nothings() {}
    @LuaFunction({ efect: 'read' } as any) @Doc('x') misspelt(): void {}
    @LuaFunction({ effect: 'delete' } as any) @Doc('x') effect(): void {}
    @LuaFunction() @Doc('x', { examples: [] } as any) docOption(): void {}
    @LuaFunction() @LuaFunction() @Doc('x') twice(): void {}
    @Doc('x') forgotten(): void {}
    @LuaFunction() @Doc('x') arrow = () => {};
    @LuaFunction() @Doc('x') get getter(): string {
      return '';
    }
    @LuaFunction() @Doc('x') static shared(): void {}
  }
  expect(problemsOf(new Api())).toEqual(
    matching(
      /^Api.noDoc has no @Doc. Add/,
      /^Api.blankDoc has a @Doc without text/,
      /^Api.noParam has no @Param on parameter 2/,
      /^Api.noReturns is async.*returns: .*Nothing/,
      /^Api.list returns a list.*\[Item\]/,
      /^Api.union has an ambiguous result type/,
      /^Api.lies has a result that is annotated as String/,
      /^Api.noThunk gives a type directly. Wrap it/,
      /^Api.nothings uses Nothing/,
      /^Api.misspelt .* unknown option efect. Did you mean effect\?/,
      /^Api.effect .* invalid effect. Give 'read'/,
      /^Api.docOption .* Did you mean example\?/,
      /^Api.twice has @LuaFunction more than once/,
      /^Api.forgotten .* Add @LuaFunction\(\)/,
      /^Api.arrow .* Make it a method/,
      /^Api.getter .* Make it a method/,
      /^Api.shared is static/,
    ),
  );
});

test('mistakes in parameters name the parameter', () => {
  class Api extends LuaService {
    @LuaFunction() @Doc('x') a(@Param('x', { optional: true }) _x: string, @Param('y') _y: string): void {}
    @LuaFunction() @Doc('x') b(@Param('x') _x: string, @Param('x') _y: string): void {}
    @LuaFunction() @Doc('x') c(@Param('end') _x: string): void {}
    @LuaFunction() @Doc('x') d(@Param('x') _x: number = 5): void {}
    @LuaFunction() @Doc('x') e(@Param('x') ..._x: number[]): void {}
    @LuaFunction() @Doc('x') f(@Param('x', { rules: [IsInt as any] }) _x: number): void {}
    @LuaFunction() @Doc('x') g(@Param('x') _x: { a: string }): void {}
    @LuaFunction() @Doc('x') h(@Param('x', { type: () => Int }) _x: string): void {}
    @Prompt() @Doc('x') i(@Param('x', { type: () => [String] }) _x: string[]) {
      return '';
    }
    @LuaFunction() @Doc('x') j(@Param('x', { default: 0, rules: [Min(1)] }) _x: number): void {}
    @LuaFunction() @Doc('x') k(@Param('x', { default: '5' }) _x: number): void {}
  }
  expect(problemsOf(new Api())).toEqual(
    matching(
      /^Api.a has the required parameter y after the optional x/,
      /^Api.b has two parameters named x/,
      /^Api.c\(end\) has a name that Lua cannot use/,
      /^Api.d\(x\) has a default in the signature.*\{ default: /,
      /^Api.e\(x\) .* rest parameter, take a list/,
      /^Api.f\(x\) has the rule IsInt without parentheses/,
      /^Api.g\(x\) has an ambiguous type.*\{ type: \(\) => /,
      /^Api.h\(x\) is annotated as String, but .* a number/,
      /^Api.i\(x\) is a table, but a prompt/,
      /^Api.j\(x\) has a default that breaks its own rules: x must be at least 1, got 0/,
      /^Api.k\(x\) has a default that breaks its own rules: x must be a number, got a string/,
    ),
  );
});

test('an undecorated override cannot add a parameter', () => {
  class Base extends LuaService {
    @LuaFunction() @Doc('x') run(): void {}
  }
  class Api extends Base {
    override run(_force?: boolean) {}
  }
  expect(problemsOf(new Api())).toEqual(matching(/^Api.run has no @Param on parameter 1/));
});

test.each([
  [[named('end')], /"end", which is a Lua keyword/],
  [[named('end', 'shop')], /"shop.end", which is a Lua keyword/],
  [[named('get-stock')], /not a Lua name/],
  [[named('a.b')], /not a Lua name/],
  [[named('__index', 'shop')], /reserved by Lua/],
  ...['print', 'string', 'json', 'parallel', 'unpack', '_ENV'].map((name) => [
    [named(name)],
    /would hide Lua's global/,
  ]),
  [[named('api_search')], /^Api.run .* reserved for a built-in function/],
  [[named('a'), named('a')], /already taken by another instance/],
  [[serviceOf({}), named('run', 'x'), named('x')], /namespace "x", .* global function Api.run/],
  [[named('a', 'table')], /^Api has the namespace "table", which would hide/],
  [[named('a', 'api_docs')], /reserved for a built-in/],
  [[named('a', 'my shop')], /namespace "my shop", which is not a Lua name/],
  [[named('a', '')], /namespace "", which is not a Lua name/],
] as [LuaService[], RegExp][])('bad name %# is refused', (services, pattern) => {
  expect(problemsOf(services)).toEqual(matching(pattern));
});

test("a namespace can be shared, and its functions can have a global's name", () => {
  expect(problemsOf([named('print', 'shop'), named('type', 'shop'), named('api_help', 'shop')])).toEqual([]);
});

test('what is not a service is described', () => {
  class Empty extends LuaService {}
  class Static extends Empty {
    static namespace = 'a';
  }
  expect(problemsOf([Empty, {}, undefined, Promise.resolve(), new Empty(), new Static()])).toEqual(
    matching(
      /^An entry of services is the class Empty. Pass an instance: new Empty\(\)/,
      /^An entry of services is not a LuaService/,
      /^An entry of services is undefined/,
      /^An entry of services is a promise/,
      /^Empty has no functions/,
      /^Static has a static namespace/,
    ),
  );
});

test('prompts and documentation cannot take a name twice', () => {
  class Api extends LuaService {
    @Prompt({ name: 'p' }) @Doc('x') a() {
      return '';
    }
    @Prompt({ name: 'p' }) @Doc('x') b() {
      return '';
    }
  }
  const documentation = [{ name: 'run', signature: 'run()', description: 'x' }, { name: 'other' }];
  expect(problemsOf([new Api(), named('run')], { documentation })).toEqual(
    matching(
      /^documentation\[1\] is incomplete/,
      /^documentation\[0\] .* taken by Api.run/,
      /^Api.b .* taken by Api.a/,
    ),
  );
});

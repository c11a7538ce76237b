import { execFileSync } from 'node:child_process';
import ts from 'typescript';
import * as yith from 'yith';
import { problemsOf } from '../support/reflected';

const IMPORTS = `
  import { Type } from 'class-transformer';
  import { IsEnum, IsInt, IsOptional, IsString, Min } from 'class-validator';
  import { Doc, Field, LuaFunction, LuaService, Nothing, Param } from 'yith';
`;

const EXPLICIT = `${IMPORTS}
  enum Size { Small = 's', Large = 'l' }
  class Paged { @IsInt() @Min(1) limit: number = 50; }
  class Query extends Paged {
    @Doc('Text.') @IsString() text!: string;
    @Type(() => Date) since!: Date;
    @IsOptional() @IsEnum(Size) size?: Size;
    @Field(() => [String]) tags: string[] = [];
  }
  export class Api extends LuaService {
    readonly namespace = 'shop';
    @LuaFunction({ returns: () => Query }) @Doc('Echo.')
    async echo(@Param('query', { type: () => Query }) query: Query) { return query; }
    @LuaFunction({ returns: () => Nothing }) @Doc('Drop.')
    drop(@Param('id', { rules: [IsInt()] }) id: number) {}
  }
`;

const ANNOTATED = `${IMPORTS}
  class Row { @Doc('Name.') name!: string; }
  export class Api extends LuaService {
    @LuaFunction({ returns: () => Row }) @Doc('Get.') get(@Param('id') id: number): Row { return { name: 'a' }; }
    @LuaFunction() @Doc('Count.') count(): number { return 1; }
  }
`;

const FLAGS = { experimentalDecorators: true, emitDecoratorMetadata: true };

function byTypeScript(options) {
  return (source: string) => {
    const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022, ...options };
    return ts.transpileModule(source, { compilerOptions }).outputText;
  };
}

/** The compiler behind tsx. It does not run inside jest's realm. */
function byEsbuild(source: string) {
  const options = { loader: 'ts', format: 'cjs', keepNames: true, tsconfigRaw: { compilerOptions: FLAGS } };
  const script = `
    const esbuild = require('node:module').createRequire(require.resolve('tsx'))('esbuild');
    console.log(esbuild.transformSync(process.argv[1], ${JSON.stringify(options)}).code);`;
  return execFileSync(process.execPath, ['-e', script, source], { cwd: __dirname, encoding: 'utf8' });
}

function load(code: string) {
  const module: any = { exports: {} };
  const load = (name: string) => (name === 'yith' ? yith : require(name));
  new Function('module', 'exports', 'require', code)(module, module.exports, load);
  return new module.exports.Api();
}

const WITHOUT_METADATA = {
  esbuild: byEsbuild,
  'tsc without emitDecoratorMetadata': byTypeScript({ experimentalDecorators: true }),
};

test.each(
  Object.entries({
    'tsc with useDefineForClassFields': byTypeScript({ ...FLAGS, useDefineForClassFields: true }),
    'tsc without useDefineForClassFields': byTypeScript({ ...FLAGS, useDefineForClassFields: false }),
    ...WITHOUT_METADATA,
  }),
)('a fully explicit service works when built by %s', async (_name, compile) => {
  const server = new yith.LuaServer({ name: 'test', version: '1.0.0', services: [load(compile(EXPLICIT))] });
  try {
    const { value } = await server.evaluate(
      'shop.drop(1) return shop.echo({ text = "a", since = "2024-01-01" })',
    );
    expect(value).toEqual({ limit: 50, text: 'a', since: '2024-01-01T00:00:00.000Z', tags: [] });
    const { text } = await server.evaluate(
      'shop.echo({ text = "a", since = "2024-01-01", limit = 0, size = "m" })',
    );
    expect(text).toContain('query.limit must be at least 1');
    expect(text).toContain('query.size must be one of "s", "l"');
  } finally {
    await server.close();
  }
});

test.each(Object.entries(WITHOUT_METADATA))(
  'a service that relies on annotations is told what %s lacks',
  (_name, compile) => {
    expect(problemsOf(load(compile(ANNOTATED)))).toEqual([
      expect.stringMatching(/^Api.get\(id\) has no known type.*emitDecoratorMetadata.*tsx.*\{ type: /),
      expect.stringMatching(/^Row.name has no known type.*@Field/),
      expect.stringMatching(/^Api.count has no known result type.*returns/),
    ]);
  },
);

test('standard decorators are named as the cause', () => {
  expect(problemsOf(load(byTypeScript({})(ANNOTATED)))).toEqual([
    expect.stringMatching(/^Api was compiled with standard decorators.*experimentalDecorators/),
  ]);
});

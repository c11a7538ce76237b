const js = require('@eslint/js');
const { defineConfig } = require('eslint/config');
const tseslint = require('typescript-eslint');

/** What each folder of lib/ may import from the others. An entry is a folder or one file in it. */
const mayImport = {
  service: [],
  decorators: ['service'],
  catalog: ['service', 'decorators'],
  reference: ['catalog'],
  marshal: ['service', 'catalog', 'sandbox/wire-value'],
  sandbox: [],
  guest: ['sandbox/protocol', 'sandbox/frames', 'sandbox/wire-value', 'sandbox/setup'],
  evaluation: ['service', 'catalog', 'reference', 'marshal', 'sandbox'],
  tools: ['service', 'decorators', 'catalog', 'reference', 'marshal', 'evaluation', 'sandbox/limits'],
  mcp: ['service', 'catalog', 'reference', 'evaluation', 'tools'],
  cli: ['service', 'catalog', 'reference', 'evaluation', 'tools', 'mcp', 'sandbox/find-node'],
};

/** Packages that one folder alone knows about. */
const onlyIn = { fengari: 'guest', elasticlunr: 'reference', '@modelcontextprotocol': 'mcp' };

/** Covers `import`, `export from`, `import()` and `require()`, which lazy loading uses. */
function forbid(rules) {
  const forms = (pattern) => [
    `:matches(ImportDeclaration, ExportNamedDeclaration, ExportAllDeclaration, ImportExpression)[source.value=/${pattern}/]`,
    `CallExpression[callee.name="require"][arguments.0.value=/${pattern}/]`,
  ];
  return {
    'no-restricted-syntax': [
      'error',
      ...rules.flatMap(([pattern, message]) =>
        forms(pattern.replaceAll('/', '\\u002F')).map((selector) => ({ selector, message })),
      ),
    ],
  };
}

const foreignPackages = (folder) =>
  Object.entries(onlyIn)
    .filter(([, owner]) => owner !== folder)
    .map(([name, owner]) => [`^${name}($|/)`, `Only lib/${owner} imports ${name}.`]);

const layers = Object.entries(mayImport).map(([folder, allowed]) => {
  const others = Object.keys(mayImport).filter((other) => other !== folder);
  const unless = allowed.length > 0 ? `(?!(${allowed.join('|')})($|/|\\.js$))` : '';
  return {
    files: [`lib/${folder}/**/*.ts`],
    rules: forbid([
      [
        `^(\\.\\./)+${unless}((${others.join('|')})/|(index|lua-server|server-options)(\\.js)?$)`,
        `lib/${folder} may import only: ${allowed.join(', ') || 'nothing from lib'}.`,
      ],
      ...foreignPackages(folder),
    ]),
  };
});

module.exports = defineConfig(
  { ignores: ['dist', 'site', 'coverage', '.scratch', '**/node_modules'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    rules: {
      // DTOs and services are classes because decorators need them, whatever their members.
      '@typescript-eslint/no-extraneous-class': 'off',
      // Optional parts are loaded on first use, which keeps them off the start-up path.
      '@typescript-eslint/no-require-imports': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['lib/**/*.ts', 'samples/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['lib/*.ts'], rules: forbid(foreignPackages()) },
  layers,
  {
    files: ['samples/**/*.ts'],
    rules: forbid([['^((\\.\\./)+(lib|dist)($|/)|yith/)', "Samples import only 'yith'."]]),
  },
  {
    files: ['spec/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  { files: ['**/*.js', '**/*.mjs', '**/*.cjs'], languageOptions: { globals: require('globals').node } },
);

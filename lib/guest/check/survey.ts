import type * as Luaparse from 'luaparse';
import type { Expression, FunctionDeclaration, Node, Statement } from 'luaparse';
import { operands } from './syntax';
import { Variable } from './variable';

/** Names through which a chunk can reach any global, or learn that it runs on another Lua than it expects. */
const REFLECTIVE = ['_G', '_ENV', '_VERSION', 'load'];

/** What a chunk does with each of its names, wherever it does so and whether or not that code can run. */
export class Survey {
  readonly body: Statement[];
  readonly globals = new Variable([]);
  private readonly variables = new Map<Node, Variable>();
  private readonly scopes: Map<string, Variable>[] = [];
  private protection = 0;

  /** Throws on a chunk that luaparse cannot read, or that is nested too deeply to walk. */
  constructor(source: Buffer) {
    const { parse } = require('luaparse') as typeof Luaparse;
    const options = { luaVersion: '5.3', encodingMode: 'pseudo-latin1', comments: false } as const;
    this.body = parse(source.toString('latin1'), { ...options, locations: true }).body;
    this.block(this.body);
    if (REFLECTIVE.some((name) => this.globals.fields.has(name))) this.globals.escapes = true;
    if (this.globals.fields.get('require')?.escapes) this.globals.escapes = true;
    // The metatable of strings leads to the string library.
    if (this.globals.fields.has('getmetatable')) this.globals.field('string').escapes = true;
  }

  /** The variable that a name or a chain of named fields stands for. */
  variableOf(node: Node): Variable | undefined {
    return this.variables.get(node);
  }

  private block(body: Statement[], locals: string[] = [], condition?: Expression): void {
    this.scopes.push(new Map());
    for (const name of locals) this.declare(name).writes.push(undefined);
    for (const statement of body) this.statement(statement);
    if (condition) this.value(condition);
    this.scopes.pop();
  }

  private declare(name: string): Variable {
    const variable = new Variable();
    this.scopes.at(-1)?.set(name, variable);
    if (name === '_ENV') this.globals.escapes = true;
    return variable;
  }

  private statement(node: Statement): void {
    switch (node.type) {
      case 'LocalStatement':
        this.values(node.init);
        return node.variables.forEach(({ name }, index) => {
          const local = this.declare(name);
          if (node.init.length > 0) assign(local, node.init[index]);
        });
      case 'AssignmentStatement':
        this.values(node.init);
        return node.variables.forEach((target, index) => assign(this.resolve(target), node.init[index]));
      case 'FunctionDeclaration':
        if (node.isLocal && node.identifier?.type === 'Identifier') this.declare(node.identifier.name);
        if (node.identifier) assign(this.resolve(node.identifier), node);
        return this.function(node);
      case 'CallStatement':
        return this.value(node.expression);
      case 'ReturnStatement':
        return this.values(node.arguments);
      case 'IfStatement':
        return node.clauses.forEach((clause) => {
          if (clause.type !== 'ElseClause') this.value(clause.condition);
          this.block(clause.body);
        });
      case 'WhileStatement':
        this.value(node.condition);
        return this.block(node.body);
      case 'RepeatStatement':
        return this.block(node.body, [], node.condition);
      case 'DoStatement':
        return this.block(node.body);
      case 'ForNumericStatement':
        this.values(node.step ? [node.start, node.end, node.step] : [node.start, node.end]);
        return this.block(node.body, [node.variable.name]);
      case 'ForGenericStatement':
        this.values(node.iterators);
        return this.block(
          node.body,
          node.variables.map(({ name }) => name),
        );
      default:
        return;
    }
  }

  private function({ parameters, identifier, body }: FunctionDeclaration): void {
    const names = parameters.flatMap((parameter) =>
      parameter.type === 'Identifier' ? [parameter.name] : [],
    );
    const isMethod = identifier?.type === 'MemberExpression' && identifier.indexer === ':';
    this.block(body, isMethod ? ['self', ...names] : names);
  }

  private values(nodes: Expression[]): void {
    for (const node of nodes) this.value(node);
  }

  private value(node: Expression): void {
    const variable = this.resolve(node);
    if (variable) variable.escapes = true;
  }

  /** Surveys an expression. Naming a variable does not by itself let it escape. */
  private resolve(node: Expression): Variable | undefined {
    const variable = this.find(node);
    if (!variable) return undefined;
    this.variables.set(node, variable);
    variable.probed ||= this.protection > 0;
    return variable;
  }

  private find(node: Expression): Variable | undefined {
    switch (node.type) {
      case 'Identifier':
        return (
          this.scopes.findLast((scope) => scope.has(node.name))?.get(node.name) ??
          this.globals.field(node.name)
        );
      case 'MemberExpression': {
        const table = this.resolve(node.base);
        if (node.indexer === ':') table?.methods.add(node.identifier.name);
        return table?.field(node.identifier.name);
      }
      case 'IndexExpression':
        if (node.index.type === 'StringLiteral') return this.resolve(node.base)?.field(node.index.value);
        break;
      case 'FunctionDeclaration':
        this.function(node);
        return undefined;
      case 'CallExpression':
      case 'StringCallExpression':
      case 'TableCallExpression':
        this.call(operands(node));
        return undefined;
      default:
        break;
    }
    this.values(operands(node));
    return undefined;
  }

  private call([callee, ...args]: Expression[]): void {
    const name = this.resolve(callee as Expression)?.path?.join('.');
    const [first] = args;
    if (name === 'require') {
      const isNamed = first?.type === 'StringLiteral' && first.value !== '_G';
      (isNamed ? this.globals.field(first.value) : this.globals).escapes = true;
    }
    const protects = Number((name === 'pcall' || name === 'xpcall') && first?.type === 'FunctionDeclaration');
    this.protection += protects;
    this.values(args);
    this.protection -= protects;
  }
}

function assign(variable: Variable | undefined, value: Expression | undefined): void {
  variable?.writes.push(value);
  if (value?.type !== 'TableConstructorExpression') return;
  for (const field of value.fields) {
    if (field.type === 'TableKeyString') assign(variable?.field(field.key.name), field.value);
  }
}

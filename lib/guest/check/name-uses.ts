import type * as Luaparse from 'luaparse';
import type { Expression, FunctionDeclaration, Node, Statement } from 'luaparse';
import { operands } from './syntax';
import { Variable } from './variable';

/** Names through which a chunk can reach any global. */
const REFLECTIVE = ['_G', '_ENV', 'load'];

/** What a chunk does with each of its names, wherever it does so and whether or not that code can run. */
export class NameUses {
  readonly body: Statement[];
  readonly globals = new Variable([]);
  private readonly variables = new Map<Node, Variable>();
  private readonly scopes: Map<string, Variable>[] = [];
  /** Every mention of a variable, in order, and the stretch of them that lies in each function. */
  private readonly mentions: Variable[] = [];
  private readonly stretches = new Map<Expression, [start: number, end: number]>();
  private readonly protectedCallees: Expression[] = [];

  /** Throws on a chunk that luaparse cannot read, or that is nested too deeply to walk. */
  constructor(source: Buffer) {
    const { parse } = require('luaparse') as typeof Luaparse;
    const options = { luaVersion: '5.3', encodingMode: 'pseudo-latin1', comments: false } as const;
    this.body = parse(source.toString('latin1'), { ...options, locations: true }).body;
    this.block(this.body);
    for (const callee of this.protectedCallees) this.markProbed(callee);
    if (REFLECTIVE.some((name) => this.globals.fields.has(name))) this.globals.escapes = true;
    if (this.globals.fields.get('require')?.escapes) this.globals.escapes = true;
    // The metatable of strings leads to the string library.
    if (this.globals.fields.has('getmetatable')) this.globals.field('string').escapes = true;
  }

  /** The variable that a name or a chain of named fields stands for. */
  variableOf(node: Node): Variable | undefined {
    return this.variables.get(node);
  }

  /** The expression that certainly gives a name its value, or else the node itself. */
  definitionOf(node: Expression): Expression {
    const variable = this.variableOf(node);
    for (let table = variable?.table; table; table = table.table) {
      if (table.escapes) return node;
    }
    return variable?.onlyValue ?? node;
  }

  private markProbed(callee: Expression): void {
    const stretch = this.stretches.get(this.variableOf(callee)?.onlyValue ?? callee);
    if (!stretch) return;
    for (const variable of this.mentions.slice(...stretch)) variable.probed = true;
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

  private function(node: FunctionDeclaration): void {
    const { parameters, identifier, body } = node;
    const start = this.mentions.length;
    const names = parameters.flatMap((parameter) =>
      parameter.type === 'Identifier' ? [parameter.name] : [],
    );
    const isMethod = identifier?.type === 'MemberExpression' && identifier.indexer === ':';
    this.block(body, isMethod ? ['self', ...names] : names);
    this.stretches.set(node, [start, this.mentions.length]);
  }

  private values(nodes: Expression[]): void {
    for (const node of nodes) this.value(node);
  }

  private value(node: Expression): void {
    const variable = this.resolve(node);
    if (variable) variable.escapes = true;
  }

  /** Records the uses in an expression. Naming a variable does not by itself let it escape. */
  private resolve(node: Expression): Variable | undefined {
    const variable = this.find(node);
    if (!variable) return undefined;
    this.variables.set(node, variable);
    this.mentions.push(variable);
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
        const isStringField = node.base.type === 'StringLiteral' && node.indexer === '.';
        const table = isStringField ? this.globals.field('string') : this.resolve(node.base);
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
    if (first && (name === 'pcall' || name === 'xpcall')) this.protectedCallees.push(first);
    this.values(args);
  }
}

function assign(variable: Variable | undefined, value: Expression | undefined): void {
  variable?.writes.push(value);
  if (value?.type !== 'TableConstructorExpression') return;
  for (const field of value.fields) {
    if (field.type === 'TableKeyString') assign(variable?.field(field.key.name), field.value);
    if (field.type !== 'TableKey' || !variable) continue;
    if (field.key.type === 'StringLiteral') assign(variable.field(field.key.value), field.value);
    else variable.escapes = true;
  }
}

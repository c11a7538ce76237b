import type { BinaryExpression, Expression } from 'luaparse';
import type { Environment } from './environment';
import type { NameUses } from './name-uses';
import { isCall, operands } from './syntax';
import type { Variable } from './variable';

/** null is nil, and an object is some table or function. */
type Constant = null | boolean | number | string | { readonly type: string };

/**
 * Works out the conditions that do not depend on data, such as `if false` and `if jit`. A wrong answer can only
 * make the check pass over a branch, so this need not know every way in which a variable can change.
 */
export class Constants {
  private readonly known = new Map<Variable, Constant | undefined>();

  constructor(
    private readonly uses: NameUses,
    private readonly environment: Environment,
  ) {}

  /** Undefined if it may be either. */
  truth(node: Expression): boolean | undefined {
    if (node.type === 'LogicalExpression') {
      const decisive = node.operator === 'or';
      const sides = [this.truth(node.left), this.truth(node.right)];
      if (sides.includes(decisive)) return decisive;
      return sides.includes(undefined) ? undefined : !decisive;
    }
    const value = this.value(node);
    return value === undefined ? undefined : value !== null && value !== false;
  }

  value(node: Expression): Constant | undefined {
    switch (node.type) {
      case 'NilLiteral':
      case 'BooleanLiteral':
      case 'StringLiteral':
        return node.value;
      case 'NumericLiteral':
        return exactly(node.value);
      case 'FunctionDeclaration':
        return { type: 'function' };
      case 'TableConstructorExpression':
        return { type: 'table' };
      case 'UnaryExpression':
        return this.unary(node.operator, node.argument);
      case 'BinaryExpression':
        return this.binary(node);
      case 'LogicalExpression': {
        const left = this.truth(node.left);
        if (left === undefined) return undefined;
        return this.value(left === (node.operator === 'or') ? node.left : node.right);
      }
      default:
        return isCall(node) ? this.typeCall(operands(node)) : this.variable(this.uses.variableOf(node));
    }
  }

  private unary(operator: string, argument: Expression): Constant | undefined {
    if (operator === 'not') {
      const truth = this.truth(argument);
      return truth === undefined ? undefined : !truth;
    }
    const value = this.value(argument);
    return operator === '-' && typeof value === 'number' ? -value : undefined;
  }

  private binary(node: BinaryExpression): Constant | undefined {
    const left = this.value(node.left);
    const right = this.value(node.right);
    if (left === undefined || right === undefined || (isObject(left) && isObject(right))) return undefined;
    if (node.operator === '==' || node.operator === '~=')
      return (left === right) === (node.operator === '==');
    if (typeof left !== 'number' || typeof right !== 'number') return undefined;
    const results: Partial<Record<string, Constant>> = {
      '<': left < right,
      '<=': left <= right,
      '>': left > right,
      '>=': left >= right,
      '+': left + right,
      '-': left - right,
      '*': left * right,
    };
    const result = results[node.operator];
    return typeof result === 'number' ? exactly(result) : result;
  }

  private typeCall([callee, argument]: Expression[]): Constant | undefined {
    if (!callee || !argument || this.uses.variableOf(callee)?.path?.join('.') !== 'type') return undefined;
    const value = this.value(argument);
    if (value === undefined) return undefined;
    if (value === null) return 'nil';
    return isObject(value) ? value.type : typeof value;
  }

  private variable(variable: Variable | undefined): Constant | undefined {
    if (!variable) return undefined;
    if (!this.known.has(variable)) {
      // A variable that is defined by itself stays unknown.
      this.known.set(variable, undefined);
      this.known.set(variable, this.derive(variable));
    }
    return this.known.get(variable);
  }

  private derive({ onlyValue, path, writes, table }: Variable): Constant | undefined {
    if (onlyValue) return this.value(onlyValue);
    if (writes.length > 0) return undefined;
    // A local that is never assigned is nil. So is an absent field of a table that no other code can reach.
    if (!table || (table.onlyValue?.type === 'TableConstructorExpression' && !table.escapes)) return null;
    if (!path) return undefined;
    const type = this.environment.fixedType(path);
    if (type === 'nil') return null;
    return type === 'function' || type === 'table' ? { type } : undefined;
  }
}

/** Past 2^53, luaparse rounds a literal and JavaScript a result, where Lua does neither. */
function exactly(number: number): number | undefined {
  return Math.abs(number) > Number.MAX_SAFE_INTEGER ? undefined : number;
}

function isObject(value: Constant): value is { type: string } {
  return typeof value === 'object' && value !== null;
}

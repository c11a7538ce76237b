import type { Expression } from 'luaparse';

/** The expressions directly inside one, in the order of evaluation. For a call, the callee comes first. */
export function operands(node: Expression): Expression[] {
  switch (node.type) {
    case 'CallExpression':
      return [node.base, ...node.arguments];
    case 'StringCallExpression':
      return [node.base, node.argument];
    case 'TableCallExpression':
      return [node.base, node.arguments];
    case 'MemberExpression':
      return [node.base];
    case 'IndexExpression':
      return [node.base, node.index];
    case 'UnaryExpression':
      return [node.argument];
    case 'BinaryExpression':
    case 'LogicalExpression':
      return [node.left, node.right];
    case 'TableConstructorExpression':
      return node.fields.flatMap((field) =>
        field.type === 'TableKey' ? [field.key, field.value] : [field.value],
      );
    default:
      return [];
  }
}

export function isCall(node: Expression): boolean {
  return node.type.endsWith('CallExpression');
}

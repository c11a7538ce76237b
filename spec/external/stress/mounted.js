// An MCP server on stdio whose tools give a generated value, or measure the one that they are given.
const { createInterface } = require('node:readline');
const { shapeOf } = require('./shapes');

const tools = ['give', 'give_text', 'measure'].map((name) => ({
  name,
  inputSchema: { type: 'object', additionalProperties: true },
  annotations: { readOnlyHint: true },
}));

function resultOf(method, params) {
  if (method === 'tools/list') return JSON.stringify({ tools });
  if (method === 'initialize') {
    const { protocolVersion } = params;
    return JSON.stringify({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'm', version: '1' },
    });
  }
  const { seed, index, size, v } = params.arguments;
  if (params.name === 'measure')
    return `{"content":[],"structuredContent":{"bytes":${Buffer.byteLength(JSON.stringify(v))}}}`;
  const json = `{"v":${shapeOf(seed, index, size).json()}}`;
  return params.name === 'give'
    ? `{"content":[],"structuredContent":${json}}`
    : JSON.stringify({ content: [{ type: 'text', text: json }] });
}

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(`{"jsonrpc":"2.0","id":${id},"result":${resultOf(method, params)}}`);
});

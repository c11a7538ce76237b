import { resolve } from 'node:path';
import { suggestName } from '../../text/did-you-mean';
import { CALLER, type Command, STORE, UsageError, YES } from '../command';
import { launchArguments } from '../launch-arguments';

const CLIENTS = new Map([
  ['claude-desktop', { key: 'mcpServers', typed: false, file: 'claude_desktop_config.json' }],
  ['claude-code', { key: 'mcpServers', typed: true, file: '.mcp.json in your project' }],
  ['cursor', { key: 'mcpServers', typed: true, file: '.cursor/mcp.json' }],
  ['vscode', { key: 'servers', typed: true, file: '.vscode/mcp.json' }],
]);

export const config: Command = {
  operands: '[CLIENT]',
  summary: `Print the entry that starts this server from ${[...CLIENTS.keys()].join(', ')}.`,
  mostWords: 2,
  flags: { ...CALLER, ...YES, ...STORE },
  async run({ runtime, words, flags, write }) {
    const typed = words.join(' ') || 'claude-desktop';
    const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
    const [, client] = [...CLIENTS].find(([name]) => letters(name) === letters(typed)) ?? [];
    if (client === undefined) {
      const advice = suggestName(typed, CLIENTS.keys()) ?? `Use one of ${[...CLIENTS.keys()].join(', ')}.`;
      throw new UsageError(`There is no client "${typed}". ${advice}`);
    }
    const passedOn = Object.entries(flags).map(([name, value]) =>
      value === true ? `--${name}` : `--${name}=${name === 'store' ? resolve(String(value)) : value}`,
    );
    const entry = {
      ...(client.typed && { type: 'stdio' }),
      command: process.execPath,
      args: [...launchArguments(), 'stdio', ...passedOn],
    };
    write(`${JSON.stringify({ [client.key]: { [runtime.options.name]: entry } }, null, 2)}\n`);
    console.error(`Add this to ${client.file}.`);
    return 0;
  },
};

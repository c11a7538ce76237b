import type { Command, Flag } from './command';
import { COMMANDS } from './commands';

/** The help text of every command, or of the one that is named. */
export function usageText(server: { name: string; version: string }, only: string | undefined): string {
  const commands = Object.entries(COMMANDS).filter(([name]) => only === undefined || name === only);
  // Two commands may each have a flag of their own under one name.
  const flags = new Map(
    commands.flatMap(([, command]) => Object.entries(command.flags).map(([name, flag]) => [flag, name])),
  );
  const usedBy = (flag: Flag): string => {
    const names = commands
      .filter(([, command]) => Object.values(command.flags).includes(flag))
      .map(([name]) => name);
    return only === undefined && names.length <= 4 ? ` (${names.join(', ')})` : '';
  };
  return [
    `${server.name} ${server.version}`,
    '',
    'Commands:',
    ...commands.map(([name, command]) => row(commandForm(name, command), command.summary)),
    '',
    'Flags:',
    ...[...flags].map(([flag, name]) => row(flagForm(name, flag), flag.help + usedBy(flag))),
    row('--help, --version', 'Show this text, or the version.'),
    '',
    'The exit status is 0, 1 for a failed script or check, or 2 for bad usage.',
    '',
  ].join('\n');
}

function commandForm(name: string, { operands }: Command): string {
  return operands ? `${name} ${operands}` : name;
}

function flagForm(name: string, { value, short }: Flag): string {
  return `--${name}${value ? ` ${value}` : ''}${short ? `, -${short}` : ''}`;
}

function row(form: string, text: string): string {
  return `  ${form.padEnd(27)} ${text}`;
}

export interface Row {
  workload: string;
  yith: string;
  others?: string;
  target?: string;
  met?: boolean;
}

export const ms = (value: number) => `${value >= 100 ? value.toFixed(0) : value.toPrecision(3)} ms`;

/** Another's time, and ours as a multiple of it. */
export const against = (name: string, theirs: number, ours: number) =>
  `${name} ${ms(theirs)} (${(ours / theirs).toFixed(2)}×)`;

export function table(rows: Row[]) {
  const verdict = (met?: boolean) => (met === undefined ? '' : met ? 'met' : '**missed**');
  return [
    ['Workload', 'Yith', 'Against (Yith ÷ other)', 'Target', 'Result'],
    ['---', '---', '---', '---', '---'],
    ...rows.map((row) => [row.workload, row.yith, row.others ?? '', row.target ?? '', verdict(row.met)]),
  ]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

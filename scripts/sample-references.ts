// Writes each sample's luadoc into its folder. `npm run docs` runs this.
import { join } from 'node:path';
import { main } from '../spec/support/external';
import { SAMPLES } from '../spec/support/manual';
import { ROOT, run } from '../spec/support/processes';

main(async () => {
  for (const sample of SAMPLES) {
    const { status, stderr } = await run(`samples/${sample}/server.ts`, [
      'luadoc',
      '--out',
      join(ROOT, 'samples', sample, 'luadoc'),
    ]);
    if (status !== 0) throw new Error(`${sample}: ${stderr}`);
  }
});

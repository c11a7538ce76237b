import { functionSources } from '../../catalog/function-source';
import { authorsFunctions } from '../../reference/help';
import { checkExamples } from '../../server/check-examples';
import type { Command } from '../command';

export const check: Command = {
  summary: 'Check the definitions, compile every example, and run those that only read.',
  mostWords: 0,
  flags: {},
  async run({ runtime, write }) {
    const { failures, ran, compiled } = await checkExamples(runtime);
    const functions = authorsFunctions(runtime.about, runtime.catalogFor(runtime.author)).length;
    const counts = `Functions: ${functions}. Examples run: ${ran}. Only compiled, as they write: ${compiled}.`;
    const remarks = runtime.options.services.flatMap((service) => {
      const source = functionSources.get(service);
      return source?.absence?.problem ?? source?.remarks ?? [];
    });
    if (remarks.length > 0) write(`${remarks.join('\n')}\n\n`);
    write([...failures, `${counts} Problems: ${failures.length}.\n`].join('\n\n'));
    return failures.length === 0 ? 0 : 1;
  },
};

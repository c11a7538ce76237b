import { LuaError } from 'yith';

/** arXiv's archives, with their subjects. It answers an unknown category with no papers and no error. */
const SUBJECTS = new Map(
  Object.entries({
    'astro-ph': 'CO EP GA HE IM SR',
    'cond-mat': 'dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con',
    cs:
      'AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA NE NI OH OS ' +
      'PF PL RO SC SD SE SI SY',
    econ: 'EM GN TH',
    eess: 'AS IV SP SY',
    'gr-qc': '',
    'hep-ex': '',
    'hep-lat': '',
    'hep-ph': '',
    'hep-th': '',
    math: 'AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA RT SG SP ST',
    'math-ph': '',
    nlin: 'AO CD CG PS SI',
    'nucl-ex': '',
    'nucl-th': '',
    physics:
      'acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an ed-ph flu-dyn gen-ph ' +
      'geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph',
    'q-bio': 'BM CB GN MN NC OT PE QM SC TO',
    'q-fin': 'CP EC GN MF PM PR RM ST TR',
    'quant-ph': '',
    stat: 'AP CO ME ML OT TH',
  }).map(([archive, subjects]) => [archive, subjects.split(' ').filter(Boolean)]),
);

/** The clause for a category such as `cs.LG`, or for a whole archive such as `cs`, in any case. */
export function categoryClause(text: string): string {
  const name = text
    .trim()
    .toLowerCase()
    .replace(/^cat:/, '')
    .replace(/\.?\*$/, '');
  const archive = name.split('.')[0] ?? '';
  const subjects = SUBJECTS.get(archive);
  const unknown = `${JSON.stringify(text.slice(0, 80))} is not an arXiv category.`;
  if (!subjects) {
    throw new LuaError(
      `${unknown} Give one such as cs.LG, or an archive: ${[...SUBJECTS.keys()].join(', ')}.`,
    );
  }
  // Papers older than their archive's subjects have the bare archive as their category.
  if (name === archive) return subjects.length ? `(cat:${archive} OR cat:${archive}.*)` : `cat:${archive}`;

  const categories = subjects.map((subject) => `${archive}.${subject}`);
  const category = categories.find((known) => known.toLowerCase() === name);
  if (!category) throw new LuaError(`${unknown} Choose from ${[archive, ...categories].join(', ')}.`);
  return `cat:${category}`;
}

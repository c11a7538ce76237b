import { compile, type FormatCallback } from 'html-to-text';

/** MathML flattens to nonsense, and arXiv keeps each formula's LaTeX in an attribute. */
const formula: FormatCallback = (element, walk, builder) => {
  const latex = (element.attribs as { alttext?: string } | undefined)?.alttext;
  if (latex) builder.addInline(`$${latex.replaceAll('%\n', '')}$`, { noWordTransform: true });
  else walk(element.children, builder);
};

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({ leadingLineBreaks: 2 });
  builder.addInline(`${'#'.repeat(Number(element.name?.slice(1)))} `);
  walk(element.children, builder);
  builder.closeBlock({ trailingLineBreaks: 2 });
};

const cell: FormatCallback = (element, walk, builder) => {
  walk(element.children, builder);
  builder.addInline(' | ');
};

/** The paper in one of arXiv's HTML pages, without the site around it. Empty if the page holds none. */
export const htmlText = compile({
  wordwrap: false,
  baseElements: { selectors: ['article.ltx_document'], returnDomByDefault: false },
  formatters: { formula, heading, cell },
  selectors: [
    { selector: 'math', format: 'formula' },
    { selector: 'a', format: 'inline' },
    ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, format: 'heading' })),
    ...['img', 'svg', 'nav', 'button', 'script', 'style'].map((selector) => ({ selector, format: 'skip' })),
    ...['tr', 'figcaption'].map((selector) => ({ selector, format: 'block' })),
    ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
    // Equations are laid out as tables.
    { selector: 'td.ltx_eqn_cell', format: 'inlineSurround', options: { suffix: ' ' } },
  ],
});

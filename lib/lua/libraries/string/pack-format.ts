// Reads the formats of string.pack, with the sizes of Lua on a 64-bit, little-endian machine.
import { badArgument, type LuaState, type LuaString, raise, spend } from '../../index';

/** One option of a format. */
export interface Field {
  readonly kind: 'signed' | 'unsigned' | 'float' | 'fixed' | 'counted' | 'terminated' | 'zero' | 'nothing';
  /** In bytes. For a counted string it is the size of the count. */
  readonly size: number;
}

const MOST_INTEGER_BYTES = 16;
const NATIVE_ALIGNMENT = 8;
const LARGEST_SIZE = 2 ** 31 - 1;

const NOTHING: Field = { kind: 'nothing', size: 0 };
const FIXED_SIZE: Readonly<Record<string, Field>> = {
  b: { kind: 'signed', size: 1 },
  B: { kind: 'unsigned', size: 1 },
  h: { kind: 'signed', size: 2 },
  H: { kind: 'unsigned', size: 2 },
  l: { kind: 'signed', size: 8 },
  L: { kind: 'unsigned', size: 8 },
  j: { kind: 'signed', size: 8 },
  J: { kind: 'unsigned', size: 8 },
  T: { kind: 'unsigned', size: 8 },
  f: { kind: 'float', size: 4 },
  d: { kind: 'float', size: 8 },
  n: { kind: 'float', size: 8 },
  z: { kind: 'terminated', size: 0 },
  x: { kind: 'zero', size: 1 },
  X: NOTHING,
  ' ': NOTHING,
};

export class PackFormat {
  littleEndian: boolean = true;
  private widestAlignment = 1;
  private at = 0;

  constructor(
    private readonly L: LuaState,
    private readonly format: LuaString,
  ) {}

  /** As in C, a zero byte ends the format. */
  get ended(): boolean {
    return !this.format.charCodeAt(this.at);
  }

  /** The next field, and the padding that aligns it when `offset` bytes come before it. */
  next(offset: number): Field & { padding: number } {
    spend(4);
    const alignsOnly = this.format[this.at] === 'X';
    const field = this.field();
    const model = alignsOnly && !this.ended ? this.field() : field;
    if (alignsOnly && (model.kind === 'fixed' || model.size === 0)) {
      badArgument(this.L, 1, "invalid next option for option 'X'");
    }
    if (model.size <= 1 || model.kind === 'fixed') return { ...field, padding: 0 };
    const alignment = Math.min(model.size, this.widestAlignment);
    if ((alignment & (alignment - 1)) !== 0)
      badArgument(this.L, 1, 'format asks for alignment not power of 2');
    return { ...field, padding: -offset & (alignment - 1) };
  }

  private field(): Field {
    const option = this.format.charAt(this.at++);
    switch (option) {
      case 'i':
      case 'I':
        return { kind: option === 'i' ? 'signed' : 'unsigned', size: this.integerSize(4) };
      case 's':
        return { kind: 'counted', size: this.integerSize(8) };
      case 'c':
        return { kind: 'fixed', size: this.number() ?? raise(this.L, "missing size for format option 'c'") };
      case '<':
      case '=':
      case '>':
        this.littleEndian = option !== '>';
        return NOTHING;
      case '!':
        this.widestAlignment = this.integerSize(NATIVE_ALIGNMENT);
        return NOTHING;
      default: {
        const shown = option >= ' ' && option <= '~' ? option : `<\\${option.charCodeAt(0)}>`;
        return FIXED_SIZE[option] ?? raise(this.L, `invalid format option '${shown}'`);
      }
    }
  }

  private number(): number | undefined {
    let value: number | undefined;
    while (/\d/.test(this.format.charAt(this.at)) && (value ?? 0) <= (LARGEST_SIZE - 9) / 10) {
      value = (value ?? 0) * 10 + Number(this.format[this.at++]);
    }
    return value;
  }

  private integerSize(fallback: number): number {
    const size = this.number() ?? fallback;
    if (size < 1 || size > MOST_INTEGER_BYTES) raise(this.L, `integral size (${size}) out of limits [1,16]`);
    return size;
  }
}

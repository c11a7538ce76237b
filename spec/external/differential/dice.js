/** Seeded choices, so that a seed always gives the same programs. */
class Dice {
  constructor(seed) {
    this.state = seed >>> 0;
  }

  fraction() {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }

  between(low, high) {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  /** One of the options. An option that is a function is called. */
  pick(...options) {
    const option = options[this.between(0, options.length - 1)];
    return typeof option === 'function' ? option(this) : option;
  }

  /** One of the words of a text. */
  word(words) {
    return this.pick(...words.split(' '));
  }

  several(least, most, make) {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(this, index));
  }
}

module.exports = { Dice };

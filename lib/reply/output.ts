import { head } from '../text/cut-text';
import type { ImageContent } from './result';

const MOST_IMAGES = 20;

/** What an evaluation has printed and shown so far. It keeps no more than a reply can carry. */
export class Output {
  text = '';
  skippedChars = 0;
  readonly images: ImageContent[] = [];
  skippedImages = 0;
  private imageChars = 0;
  private sealed = false;

  constructor(private readonly limits: { readonly outputChars: number; readonly valueBytes: number }) {}

  print(text: string, skipped = 0): void {
    if (this.sealed) return;
    // Once something is missing, later text would read as if it followed on.
    const kept = this.skippedChars > 0 ? '' : head(text, this.limits.outputChars - this.text.length);
    this.text += kept.toWellFormed();
    this.skippedChars += text.length - kept.length + skipped;
  }

  show(image: ImageContent): void {
    if (this.sealed) return;
    if (this.images.length >= MOST_IMAGES || this.imageChars + image.data.length > this.limits.valueBytes) {
      this.skippedImages += 1;
      return;
    }
    this.imageChars += image.data.length;
    this.images.push(image);
  }

  /** After this, a handler that is still running changes nothing. */
  seal(): void {
    this.sealed = true;
  }
}

import type { Attachment } from '../../reply/list-stored';
import type { AttachedFile } from '../../reply/result';
import { LuaError } from '../../service/lua-error';
import { shorten } from '../../text/cut-text';

const MOST_FILES = 50;
const NAME_BYTES = 200;
/** What could lead out of a folder on some system, hide a file, or disguise its type. */
const UNSAFE_NAME = /^$|^[.\s]|\.\.|[/\\:\p{Cc}\p{Bidi_Control}]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;
const MIME_TYPE = /^[\w.+-]{1,100}\/[\w.+-]{1,100}(;[ -~]{1,100})?$/;

/** Takes a file to the user, and says where it is. It rejects with a `StoreError` if it cannot. */
export type Deliver = (file: AttachedFile) => Promise<string>;

const quoted = (text: string): string => JSON.stringify(shorten(text, 60));

/** The files that one script and its handlers give the user. */
export class Attachments {
  private readonly added: Promise<Attachment>[] = [];
  private bytes = 0;

  constructor(
    private readonly mostBytes: number,
    private readonly deliver: Deliver | undefined,
  ) {}

  /** Throws at once for a file that is refused. The promise never rejects, and gives the failure of its delivery. */
  add(name: string, data: Buffer, mimeType: string | undefined): Promise<Error | undefined> {
    if (Buffer.byteLength(name) > NAME_BYTES || UNSAFE_NAME.test(name))
      throw new LuaError(`a file needs a short, plain name such as "report.csv", got ${quoted(name)}`);
    if (mimeType !== undefined && !MIME_TYPE.test(mimeType))
      throw new LuaError(`a file's type must be like "text/csv", got ${quoted(mimeType)}`);
    if (this.added.length >= MOST_FILES || this.bytes + data.length > this.mostBytes)
      throw new LuaError(
        `a script can attach at most ${MOST_FILES} files and ${this.mostBytes} bytes in all`,
      );
    this.bytes += data.length;
    const file = { name, mimeType: mimeType ?? typeOf(name), data };
    const attachment = Promise.resolve(this.deliver?.(file)).then<Attachment, Attachment>(
      (place) => ({ file, place }),
      (failure: Error) => ({ file, failure }),
    );
    this.added.push(attachment);
    return attachment.then(({ failure }) => failure);
  }

  /** Those added so far, once each has been delivered or has failed. */
  settled(): Promise<Attachment[]> {
    return Promise.all(this.added);
  }
}

function typeOf(name: string): string {
  // Its table of types takes a while to load.
  const { lookup } = require('mime-types') as { lookup(name: string): string | false };
  return lookup(name) || 'application/octet-stream';
}

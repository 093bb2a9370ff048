import { randomUUID } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Prompt } from '../../agents/adapter.ts';
import type { Input } from '../../protocol/api.ts';
import { HoldfastError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Attachment } from '../../protocol/messages.ts';
import { onDisk } from '../storage.ts';
import type { LiveSession } from './live-session.ts';

const NAME_CHARACTERS = 56;

const folderOf = (session: LiveSession) => join(session.folder, 'attachments');

export function addAttachment(session: LiveSession, { name, mediaType, data }: Input<'addAttachment'>): Attachment {
  if (Buffer.byteLength(data, 'base64') > LIMITS.attachmentBytes) {
    throw new HoldfastError('too_large', `${name} is over the limit of ${LIMITS.attachmentBytes / 2 ** 20} MiB.`);
  }
  if (/[^\w+/=\s-]/.test(data)) throw new HoldfastError('invalid_request', 'data: must be base64');
  const [id, bytes] = [randomUUID(), Buffer.from(data, 'base64')];
  onDisk(() => {
    mkdirSync(folderOf(session), { recursive: true, mode: 0o700 });
    writeFileSync(join(folderOf(session), id), bytes, { mode: 0o600 });
  });
  return { id, name, mediaType, size: bytes.length };
}

export function attachmentPath(session: LiveSession, id: string): string {
  const path = join(folderOf(session), id);
  if (existsSync(path)) return path;
  throw new HoldfastError('not_found', `This session has no attachment ${id}.`);
}

export function copyAttachments(from: LiveSession, to: LiveSession, attachments: Attachment[]): void {
  onDisk(() => {
    for (const id of new Set(attachments.map((attachment) => attachment.id))) {
      mkdirSync(folderOf(to), { recursive: true, mode: 0o700 });
      copyFileSync(attachmentPath(from, id), join(folderOf(to), id));
    }
  });
}

/** An agent is denied the data folder, so it gets copies in a private temporary one. */
export function shareAttachments(session: LiveSession, attachments: Attachment[]): Prompt['attachments'] {
  return attachments.map(({ id, name, mediaType }) => {
    const source = attachmentPath(session, id);
    return onDisk(() => {
      const copies = mkdtempSync(join(tmpdir(), 'holdfast-'));
      writeFileSync(join(folderOf(session), 'copies'), `${copies}\n`, { flag: 'a', mode: 0o600 });
      const path = join(
        copies,
        `attached-${[...name.replaceAll(/[^\p{L}\p{N}._-]/gu, '_')].slice(-NAME_CHARACTERS).join('')}`,
      );
      copyFileSync(source, path);
      return { name, mediaType, path };
    });
  });
}

export function removeSharedCopies(session: LiveSession): void {
  const list = join(folderOf(session), 'copies');
  const folders = existsSync(list) ? readFileSync(list, 'utf8').split('\n') : [];
  // A line that a crash cut short could name a folder further up.
  for (const folder of folders) if (/\/holdfast-\w{6}$/.test(folder)) rmSync(folder, { recursive: true, force: true });
}

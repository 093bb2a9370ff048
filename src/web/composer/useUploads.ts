import { useState } from 'react';
import { LIMITS } from '../../protocol/limits.ts';
import { api } from '../connection/api.ts';
import { toastError } from '../ui/toast.tsx';
import { draftOf, editDraft } from './drafts.ts';

const toBase64 = (file: File) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(';base64,')[1] ?? '');
    reader.onerror = () => reject(new Error(`“${file.name}” could not be read. Only files can be attached.`));
    reader.readAsDataURL(file);
  });

/** A file is stored as soon as it is added, so that the draft that carries it survives a reload. */
export function useUploads(sessionId: string) {
  const [uploading, setUploading] = useState<File[]>([]);
  const draft = draftOf(sessionId);

  async function upload(file: File) {
    const { name, type, size } = file;
    if (size > LIMITS.attachmentBytes) {
      throw new Error(`“${name}” is too large. An attachment can have ${LIMITS.attachmentBytes / 2 ** 20} MiB.`);
    }
    const mediaType = type || 'application/octet-stream';
    const attachment = await api.addAttachment({ sessionId, name, mediaType, data: await toBase64(file) });
    editDraft(sessionId, { attachments: [...draft.get().attachments, attachment] });
  }

  async function add(files: File[]) {
    if (draft.get().attachments.length + uploading.length + files.length > LIMITS.attachmentsPerMessage) {
      return toastError(`A message can carry ${LIMITS.attachmentsPerMessage} attachments.`);
    }
    setUploading((now) => [...now, ...files]);
    for (const file of files) {
      await upload(file).catch(toastError);
      setUploading((now) => now.filter((other) => other !== file));
    }
  }

  return { uploading, add };
}

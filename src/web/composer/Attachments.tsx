import { FileText, X } from 'lucide-react';
import type { Attachment } from '../../protocol/messages.ts';
import { api } from '../connection/api.ts';
import { IconButton } from '../ui/Button.tsx';
import { Spinner } from '../ui/Spinner.tsx';
import { useQuery } from '../ui/useQuery.ts';

interface AttachmentsProps {
  sessionId: string;
  attachments: Attachment[];
  uploading: File[];
  onRemove(attachment: Attachment): void;
}

export function Attachments({ sessionId, attachments, uploading, onRemove }: AttachmentsProps) {
  if (attachments.length + uploading.length === 0) return null;
  return (
    <ul className="draft-files" aria-label="Attachments">
      {attachments.map((attachment) => (
        <li key={attachment.id} className="row">
          <Thumbnail sessionId={sessionId} attachment={attachment} />
          <span className="truncate">{attachment.name}</span>
          <IconButton icon={X} label={`Remove ${attachment.name}`} onClick={() => onRemove(attachment)} />
        </li>
      ))}
      {uploading.length > 0 && (
        <li className="row muted">
          <Spinner label="Uploading" />
          <span className="truncate">{uploading.map(({ name }) => name).join(', ')}</span>
        </li>
      )}
    </ul>
  );
}

function Thumbnail({ sessionId, attachment: { id, mediaType } }: { sessionId: string; attachment: Attachment }) {
  const { data: source } = useQuery(
    async (signal) => {
      if (!/^image\/(png|jpeg|gif|webp)$/.test(mediaType)) return undefined;
      const { data } = await api.getAttachment({ sessionId, attachmentId: id }, { signal });
      return `data:${mediaType};base64,${data}`;
    },
    [id],
  );
  return source ? <img src={source} alt="" /> : <FileText aria-hidden />;
}

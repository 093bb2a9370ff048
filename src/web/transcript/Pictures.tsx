import { FileText } from 'lucide-react';
import { use } from 'react';
import type { Attachment } from '../../protocol/messages.ts';
import { api } from '../connection/api.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, openDialog } from '../ui/Dialog.tsx';
import { download } from '../ui/download.ts';
import { toastError } from '../ui/toast.tsx';
import { useQuery } from '../ui/useQuery.ts';
import { ReadingContext } from './context.ts';

/** No SVG: opened in a tab of its own, one could run a script. */
const isPicture = (mediaType: string) => /^image\/(png|jpeg|gif|webp|avif)$/.test(mediaType);

/** Has its size before `data`, which is base64, has come. */
export function Picture({ name, mediaType, data }: { name: string; mediaType: string; data?: string }) {
  if (!isPicture(mediaType)) return <span className="badge">{mediaType}</span>;
  const image = data && <img src={`data:${mediaType};base64,${data}`} alt={name} />;
  const enlarge = () =>
    openDialog((close) => (
      <Dialog title={name} onClose={close} wide>
        <div className="picture-large">{image}</div>
      </Dialog>
    ));
  return (
    <button type="button" className="picture" aria-label={`Enlarge ${name}`} onClick={enlarge}>
      {image}
    </button>
  );
}

export function AttachedFile({ attachment: { id, name, mediaType } }: { attachment: Attachment }) {
  const { sessionId } = use(ReadingContext);
  const load = () => api.getAttachment({ sessionId, attachmentId: id });
  const picture = useQuery(async () => (isPicture(mediaType) ? load() : undefined), [sessionId, id]);
  if (isPicture(mediaType) && !picture.error) return <Picture name={name} mediaType={mediaType} {...picture.data} />;
  const save = async () =>
    download(
      name,
      Uint8Array.from(atob((await load()).data), (byte) => byte.charCodeAt(0)),
    );
  return (
    <Button icon={FileText} title={`Download ${name}`} onClick={() => save().catch(toastError)}>
      <span className="truncate">{name}</span>
    </Button>
  );
}

import { Check, Copy } from 'lucide-react';
import { useState } from 'react';
import { IconButton } from '../ui/Button.tsx';
import { toastError } from '../ui/toast.tsx';

const CONFIRMATION_MS = 1500;

/** A text that is costly to make can be given as a function. */
export function CopyButton({ text, label = 'Copy' }: { text: string | (() => string); label?: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    if (!isSecureContext) throw new Error('The browser lets a page copy only on localhost or over HTTPS.');
    await navigator.clipboard.writeText(typeof text === 'string' ? text : text());
    setCopied(true);
    setTimeout(() => setCopied(false), CONFIRMATION_MS);
  };
  return (
    <IconButton
      icon={copied ? Check : Copy}
      label={copied ? 'Copied' : label}
      onClick={() => copy().catch(toastError)}
    />
  );
}

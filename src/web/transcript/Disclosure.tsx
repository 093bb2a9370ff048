import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TranscriptItem } from '../../protocol/transcript-items.ts';
import { Spinner } from '../ui/Spinner.tsx';
import { useOpen } from './context.ts';
import './steps.css';

interface DisclosureProps {
  item: TranscriptItem;
  icon: LucideIcon;
  busy?: boolean;
  tone?: 'accent' | 'info' | 'warning' | 'danger';
  label: ReactNode;
  /** Stands beside the line, and may hold buttons of its own. */
  aside?: ReactNode;
  openByDefault?: boolean;
  /** Mounted only while it is open. */
  children: ReactNode;
}

/** One line, which opens to show more. */
export function Disclosure({ item, icon: Icon, busy, tone, label, aside, openByDefault, children }: DisclosureProps) {
  const [open, toggle] = useOpen(item, openByDefault);
  return (
    <>
      <div className="step" data-tone={tone}>
        <button type="button" className="step-toggle" aria-expanded={open} onClick={toggle}>
          <span className="step-icon">{busy ? <Spinner label="Running" /> : <Icon aria-hidden />}</span>
          {label}
          <ChevronRight className="step-chevron" aria-hidden />
        </button>
        {aside}
      </div>
      {open && <div className="step-body">{children}</div>}
    </>
  );
}

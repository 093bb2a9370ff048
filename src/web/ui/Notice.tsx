import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Sentence } from './Sentence.tsx';

interface NoticeProps {
  tone?: 'info' | 'warning' | 'danger';
  icon?: LucideIcon;
  actions?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'danger', icon: Icon = CircleAlert, actions, children }: NoticeProps) {
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <p>{typeof children === 'string' ? <Sentence text={children} /> : children}</p>
      {actions}
    </div>
  );
}

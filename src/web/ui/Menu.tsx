import { Menu as Base } from '@base-ui/react/menu';
import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

interface MenuProps {
  /** The button that opens it. */
  trigger: ReactElement;
  side?: 'top' | 'bottom';
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ trigger, side, align = 'end', children }: MenuProps) {
  return (
    <Base.Root>
      <Base.Trigger render={trigger} />
      <Base.Portal>
        <Base.Positioner side={side} align={align} sideOffset={5} collisionPadding={8} role="region" aria-label="Menu">
          <Base.Popup className="popup">{children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  onClick(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, children, ...props }: MenuItemProps) {
  return (
    <Base.Item className="menu-item" data-danger={danger || undefined} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Base.Item>
  );
}

export const MenuSeparator = () => <Base.Separator className="menu-separator" />;

import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  icon?: LucideIcon;
}

export function Button({ variant = 'secondary', icon: Icon, className = '', children, ...props }: ButtonProps) {
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} {...props}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** `label` is both its accessible name and its tooltip. */
export function IconButton({ label, className = '', ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" className={`icon-button ${className}`} aria-label={label} title={label} {...props} />;
}

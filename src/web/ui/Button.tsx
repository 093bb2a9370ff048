import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEvent } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  icon?: LucideIcon;
  /** Takes every click of a quick run, as a toggle does. */
  repeatable?: boolean;
}

/**
 * Ignores the second half of a double click. By then the first has acted, and this button has taken another's place
 * under the pointer: it would stop the next task, or allow the next request unread.
 */
export function Button(props: ButtonProps) {
  const { variant = 'secondary', icon: Icon, className = '', repeatable, onClick, children, ...rest } = props;
  const click = (event: MouseEvent<HTMLButtonElement>) =>
    event.detail > 1 && !repeatable && !('aria-pressed' in rest) ? event.preventDefault() : onClick?.(event);
  return (
    <button type="button" className={`button ${className}`} data-variant={variant} onClick={click} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** `label` is both its accessible name and its tooltip. */
export function IconButton({ label, className = '', ...props }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" className={`icon-button ${className}`} aria-label={label} title={label} {...props} />;
}

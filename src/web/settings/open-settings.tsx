import { openLazyDialog } from '../ui/Dialog.tsx';
import type { SettingsDialogProps } from './SettingsDialog.tsx';

export const openSettings = (props: Omit<SettingsDialogProps, 'onClose'>): void =>
  openLazyDialog(import('./SettingsDialog.tsx'), ({ SettingsDialog }, close) => (
    <SettingsDialog {...props} onClose={close} />
  ));
